#include "models/api/flow_control.h"

#include <doctest/doctest.h>

#include "tests/support/simulated.h"

namespace scalerace::api {
namespace {

// With the default 600 seats, workload-low has 245 of its own and can borrow 123.
constexpr int64_t kLowSeats = 368;

BackgroundLoad flood(StepSeries rate, int clients = 1000, PriorityLevel level = PriorityLevel::kWorkloadLow) {
  return {level, std::move(rate), 500ms, clients};
}

LevelQueues low_level(std::vector<BackgroundLoad> load) {
  return {{.load = std::move(load)}, PriorityLevel::kWorkloadLow, Random(1)};
}

Admission arrive(LevelQueues& level, Time now) { return level.admit(actors::kOperator, now, 30ms, 15s); }

TEST_CASE("requests wait only when the load needs more seats than the level has and can borrow") {
  CHECK(low_level({flood({{0s, 2 * kLowSeats}})}).next_overload(0s) == kNever);
  CHECK(low_level({flood({{0s, 0}, {1min, 2 * kLowSeats + 1}})}).next_overload(0s) == 1min);
  // A busy workload-high lends nothing.
  CHECK(low_level(
            {flood({{0s, 2 * kLowSeats}}), flood({{0s, 0}, {2min, 200}}, 1, PriorityLevel::kWorkloadHigh)})
            .next_overload(0s) == 2min);
}

TEST_CASE("the wait grows with the excess, and drains after it") {
  LevelQueues level = low_level({flood({{0s, 3 * kLowSeats}, {10s, 0}})});
  CHECK(arrive(level, 4s).wait == 2s);
  CHECK(arrive(level, 10s).wait == 5s);
  CHECK(arrive(level, 12s).wait == 3s);
  CHECK(arrive(level, 15s).wait == 0s);
  CHECK(level.next_overload(15s) == kNever);
}

TEST_CASE("full queues refuse the excess, with a Retry-After that doubles up to 32 s") {
  // 128 queues of 50 requests hold 8.7 s of work, and three times the capacity fills them in 4.3 s.
  LevelQueues level = low_level({flood({{0s, 6 * kLowSeats}})});
  const auto refusals = [&](Time now, Duration retry_after) {
    int refused = 0;
    for (int sent = 0; sent < 900; ++sent) {
      const Admission admission = arrive(level, now);
      refused += admission.retry_after == retry_after && admission.wait == 0s ? 1 : 0;
    }
    return refused;
  };
  CHECK(refusals(4s, 1s) == 0);
  CHECK(refusals(5s, 1s) == doctest::Approx(600).epsilon(0.08));
  CHECK(refusals(12s, 8s) == doctest::Approx(600).epsilon(0.08));
  CHECK(refusals(5min, 32s) == doctest::Approx(600).epsilon(0.08));
}

TEST_CASE("a request that would wait past its limit gets a 429 then") {
  LevelQueues level = low_level({flood({{0s, 3 * kLowSeats}})});
  const Admission admission = level.admit(actors::kOperator, 10s, 30ms, 1250ms);
  CHECK(admission.wait == 1250ms);
  CHECK(admission.retry_after == 1s);
}

TEST_CASE("fair queuing protects a client from one that floods the level") {
  LevelQueues level = low_level({flood({{0s, 100'000}}, 1)});
  const Admission admission = arrive(level, 1min);
  CHECK(admission.wait < 10ms);
  CHECK(!admission.retry_after);
}

TEST_CASE("on a small server, one controller's requests hold up another's") {
  const auto slowest_node_request = [](const std::string& api) {
    const testing::Simulated run("api: " + api + R"(
duration: 2m
hpa: {metricsLatency: 3s}
nodeGroups: [{name: pool, min: 1, max: 3, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, copies: 20, replicas: 1, requests: {cpu: 50m}, hpa: {minReplicas: 1, maxReplicas: 1}, load: {cpu: 10m}}])");
    Duration slowest{};
    for (const Record& record : run.all<record::Request>()) {
      if (name_of(record.actor) == "autoscaler")
        slowest = std::max(slowest, record.at - record.as<record::Request>()->sent);
    }
    return slowest;
  };
  CHECK(slowest_node_request("{}") <= 50ms);
  CHECK(slowest_node_request("{maxRequestsInflight: 2, maxMutatingRequestsInflight: 1}") > 1s);
}

TEST_CASE("a priority level has one load") {
  CHECK_THROWS_WITH(testing::Simulated(R"(
workloads: [{name: web, replicas: 1, requests: {cpu: 1}}]
api: {load: [{priorityLevel: system, requestsPerSecond: 1}, {priorityLevel: system, requestsPerSecond: 2}]})"),
                    doctest::Contains("has a load already"));
}

}  // namespace
}  // namespace scalerace::api
