#include "models/asg/request_limit.h"

#include <doctest/doctest.h>

#include "tests/support/simulated.h"

namespace scalerace::asg {
namespace {

int tokens_taken(AccountBucket& bucket, int calls, Time from, Duration pause) {
  int taken = 0;
  for (int call = 0; call < calls; ++call) taken += bucket.take_token(from + call * pause) ? 1 : 0;
  return taken;
}

// The account's other clients leave nothing from 30 s to 3 min, and a pod needs a node from 40 s on.
testing::Simulated throttled_scale_up(const std::string& version) {
  return testing::Simulated("autoscaler: {firstLoop: 5s, version: " + version + R"(}
duration: 12m
aws: {requestsPerSecond: [[0s, 0], [30s, 1000000], [3m, 0]]}
nodeGroups: [{name: a, provider: aws-asg, min: 1, max: 3, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 1, requests: {cpu: 1500m}}]
events: [{at: 40s, do: scale, workload: web, replicas: 2}])");
}

TEST_CASE("the account's bucket allows a burst, and then its refill rate") {
  const Settings settings;
  AccountBucket bucket(settings, Random(1));
  CHECK(tokens_taken(bucket, 150, 0s, 0s) == 100);
  CHECK(tokens_taken(bucket, 50, 1s, 0s) == 20);
  CHECK(tokens_taken(bucket, 150, 1h, 0s) == 100);
}

TEST_CASE("other clients empty the bucket, and then share its refill") {
  const Settings settings{.requests_per_second = {{0s, 79}}};
  AccountBucket bucket(settings, Random(1));
  CHECK(tokens_taken(bucket, 1, 1s, 0s) == 1);
  CHECK(tokens_taken(bucket, 2000, 10s, 1s) == doctest::Approx(500).epsilon(0.1));
}

TEST_CASE("the SDK retries a throttled call, and then the scale-up fails and backs off") {
  const testing::Simulated old_sdk = throttled_scale_up("1.30.7");
  const Record first = old_sdk.all<CallThrottled>().at(0);
  const CallThrottled& call = *first.as<CallThrottled>();
  CHECK(call.operation == Operation::kSetDesiredCapacity);
  CHECK(call.failed);
  CHECK(call.errors == 4);
  CHECK(first.at - call.asked >= 3500ms);
  CHECK(first.at - call.asked <= 7200ms);
  CHECK(old_sdk.at("nodeGroups.a.target", 340s) == 1);
  CHECK(old_sdk.at("nodeGroups.a.target", 370s) == 2);

  CHECK(throttled_scale_up("1.36.1").all<CallThrottled>().at(0).as<CallThrottled>()->errors == 3);
}

}  // namespace
}  // namespace scalerace::asg
