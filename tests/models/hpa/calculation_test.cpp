#include <doctest/doctest.h>

#include "models/hpa/normalizer.h"
#include "models/hpa/replica_calculator.h"
#include "running/policy_choice.h"
#include "sim/ensure.h"

namespace scalerace::hpa {
namespace {

// For pods that request one core, with a target of 50 %. -1 if the metric fails.
int replicas_for(int64_t use, PodGroups pods, Version version = kNewestVersion) {
  const Release release = release_of(version);
  const int current = pods.counted() + pods.unready + pods.missing;
  const std::optional<Proposal> proposal =
      ReplicaCalculator({0.1, 0.1}, release)
          .from_pods({.utilization = 50}, {.ready = use}, pods, 1000, current);
  return proposal ? proposal->replicas : -1;
}

TEST_CASE("the count follows the ratio, unless that is within the tolerance") {
  CHECK(replicas_for(1000, {.counted_ready = 10}) == 20);
  CHECK(replicas_for(260, {.counted_ready = 10}) == 6);
  CHECK(replicas_for(549, {.counted_ready = 10}) == 10);
  CHECK(replicas_for(550, {.counted_ready = 10}) == 10);
  CHECK(replicas_for(550, {.counted_ready = 10}, {1, 32, 0}) == 11);
}

TEST_CASE("pods without a usable sample make a change smaller") {
  // They count as idle in a scale-up, which here would turn it into a scale-down.
  CHECK(replicas_for(750, {.counted_ready = 2, .unready = 2}) == 4);
  // They count as using their whole request in a scale-down.
  CHECK(replicas_for(100, {.counted_ready = 8, .missing = 2}) == 6);
  CHECK(replicas_for(100, {.counted_ready = 8, .unready = 2}) == 2);
  CHECK(replicas_for(100, {.missing = 2}) == -1);
}

TEST_CASE("a Value scales the Ready pods, and an AverageValue divides the total") {
  const Release release = release_of(kNewestVersion);
  const ReplicaCalculator calculator({0.1, 0.1}, release);
  MetricSpec metric{
      .type = MetricType::kExternal, .target = TargetType::kValue, .value = Quantity::whole(10)};
  CHECK(calculator.from_value(metric, 30'000, 5, 5, 4).value_or(Proposal{}).replicas == 12);
  // From 0 replicas it is the ratio alone. With replicas but no pod in the cache, the metric fails.
  CHECK(calculator.from_value(metric, 10'500, 0, 0, std::nullopt).value_or(Proposal{}).replicas == 2);
  CHECK_FALSE(calculator.from_value(metric, 30'000, 5, 5, std::nullopt));
  metric.target = TargetType::kAverageValue;
  CHECK(calculator.from_value(metric, 30'000, 5, 5, 4).value_or(Proposal{}).replicas == 3);
}

// One HPA of 2 to 100 replicas, which writes every count that it decides on.
struct Scaler {
  explicit Scaler(int replicas, Version version = kNewestVersion)
      : current(replicas), release(release_of(version)) {}

  int sync(Time now, int recommended) {
    normalizer.begin_sync(now, current);
    const int desired = normalizer.normalize(spec, now, current, {recommended}, last_scale).replicas;
    normalizer.scaled(spec, now, desired - current);
    if (desired != current) last_scale = now;
    return current = desired;
  }

  int current;
  Release release;
  HpaSpec spec{.min_replicas = 2, .max_replicas = 100};
  Flags flags;
  Time last_scale = kLongAgo;
  std::unique_ptr<Policy> policy = PolicyChoice().typed("stock").make();
  Normalizer normalizer{WorkloadId{0}, flags, release, *policy};
};

TEST_CASE("without behavior, a scale-up at most doubles, and an old peak continues it") {
  Scaler hpa(5);
  CHECK(hpa.sync(0s, 30) == 10);
  CHECK(hpa.sync(15s, 3) == 20);
  CHECK(hpa.sync(299s, 3) == 30);
  CHECK(hpa.sync(300s, 3) == 3);
  CHECK(hpa.sync(600s, 0) == 2);
}

TEST_CASE("a policy counts from the replicas at the start of its period") {
  Scaler hpa(10);
  hpa.spec.behavior.emplace().scale_up.policies = {{ScalingPolicyType::kPods, 4, 60}};
  CHECK(hpa.sync(0s, 50) == 14);
  CHECK(hpa.sync(59s, 50) == 14);
  CHECK(hpa.sync(60s, 50) == 18);
}

TEST_CASE("1.7.0 turns a recommendation of 0 into 1, and then waits") {
  Scaler hpa(5, {1, 7, 0});
  CHECK(hpa.sync(0s, 0) == 1);
  Scaler fixed(5, {1, 7, 2});
  CHECK(fixed.sync(0s, 0) == 2);
  CHECK(fixed.sync(3min, 4) == 2);
  CHECK(fixed.sync(3min + 1s, 4) == 4);
}

TEST_CASE("a count outside the bounds must not reach the normalizer") {
  CHECK_THROWS_AS(Scaler(101).sync(0s, 5), InternalError);
}

}  // namespace
}  // namespace scalerace::hpa
