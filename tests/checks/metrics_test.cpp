#include <doctest/doctest.h>

#include <algorithm>

#include "tests/checks/staged_run.h"

namespace scalerace::testing {
namespace {

StepSeries series_named(const Judgement& judgement, const std::string& name) {
  const auto found = std::ranges::find(judgement.series, name, &NamedSeries::name);
  REQUIRE(found != judgement.series.end());
  return found->steps;
}

TEST_CASE("a series has a point at time 0, and one for each instant that changes it") {
  StagedRun run;
  run.pod(0, PodChange::kSettled, 0);
  run.at(10s).write(7, SizeReason::kResize);
  run.write(8, SizeReason::kResize);
  run.at(20s).write(9, SizeReason::kResize);
  run.write(8, SizeReason::kResize);
  run.cordon(1);
  run.pod(1, PodChange::kCreated);
  run.at(30s).pod(1, PodChange::kBound, 2);
  run.at(35s).pod(1, PodChange::kReady, 2);
  run.at(40s).pod(0, PodChange::kTerminating, 0, PodEnding::kScaledDown);
  run.at(42s).pod(0, PodChange::kGone, 0, PodEnding::kScaledDown);
  const Judgement& judgement = run.finish(1min);
  CHECK(series_named(judgement, "nodeGroups.a.target") == StepSeries{{0s, 6}, {10s, 8}});
  CHECK(series_named(judgement, "nodeGroups.a.readyNodes") == StepSeries{{0s, 6}});
  CHECK(series_named(judgement, "nodeGroups.b.readyNodes") == StepSeries{{0s, 0}});
  CHECK(series_named(judgement, "workloads.web.readyPods") == StepSeries{{0s, 1}, {35s, 2}, {40s, 1}});
  CHECK(series_named(judgement, "workloads.web.pendingPods") == StepSeries{{0s, 0}, {20s, 1}, {30s, 0}});
}

TEST_CASE("apiRequests counts what was sent to the API server or the cloud") {
  StagedRun run(two_groups());
  run.at(1s).emit(record::Request{.resource = Resource::kNodes, .sent = 1s});
  run.at(2s).emit(record::Request{.resource = Resource::kNodes, .sent = kNever});
  run.at(3s).emit(record::Request{.resource = Resource::kLeases, .sent = 3s});
  run.at(4s).emit(record::CloudCalled{kA});
  CHECK(run.finish(1min).metrics[Metric::kApiRequests] == 2);
}

TEST_CASE("instances cost from launch to termination") {
  Scenario scenario = two_groups();
  std::optional<double> cost;
  SUBCASE("without prices") {}
  SUBCASE("with one") { scenario.groups[0].price_per_hour = 2, cost = 12.5; }
  StagedRun run(scenario);
  run.at(15min).join(6);
  run.at(20min).delete_machine(0);
  run.at(30min).emit(record::MachineChanged{kA, {0}, MachineChange::kTerminated});
  const Metrics& metrics = run.finish(1h).metrics;
  CHECK(metrics[Metric::kNodeHours] == 6.25);
  CHECK(metrics[Metric::kCost] == cost);
  CHECK(metrics[Metric::kMachinesCreated] == 1);
  CHECK(metrics[Metric::kMachinesDeleted] == 1);
}

TEST_CASE("pendingP99 is the nearest rank, and a pod that is never bound waits until the end") {
  int unbound = 0;
  double p99 = 0;
  SUBCASE("one in a hundred") { unbound = 1, p99 = 99; }
  SUBCASE("two in a hundred") { unbound = 2, p99 = 599; }
  StagedRun run;
  run.pod(100, PodChange::kSettled, 0);
  for (int pod = 0; pod < 100; ++pod) run.at(1s).pod(pod, PodChange::kCreated);
  const int bound = 100 - unbound;
  for (int pod = 0; pod < bound; ++pod) run.at(1s * (pod + 2)).pod(pod, PodChange::kBound, 0);
  run.pod(0, PodChange::kTerminating, 0, PodEnding::kEvicted);
  run.pod(1, PodChange::kTerminating, 0, PodEnding::kScaledDown);
  const Metrics& metrics = run.finish(10min).metrics;
  CHECK(metrics[Metric::kPendingP99] == p99);
  CHECK(metrics[Metric::kPendingPodSeconds] == bound * (bound + 1) / 2 + unbound * 599);
  CHECK(metrics[Metric::kPodsCreated] == 100);
  CHECK(metrics[Metric::kEvictions] == 1);
}

TEST_CASE("overload is more load for each Ready pod than its capacity, limit or request") {
  Scenario scenario = two_groups();
  WorkloadSpec& web = scenario.workloads[0];
  web.load.cpu.total = {{0s, 1500}, {10s, 1501}, {20s, 4000}, {50s, 0}};
  double seconds = 40;
  SUBCASE("request") {}
  SUBCASE("limit") { web.limits["cpu"] = Quantity{2000}, seconds = 10; }
  SUBCASE("capacity") {
    web.limits["cpu"] = Quantity{2000}, web.load.cpu.capacity = Quantity{1000}, seconds = 50;
  }
  StagedRun run(scenario);
  run.pod(0, PodChange::kSettled, 0);
  run.at(30s).pod(1, PodChange::kReady, 1);
  CHECK(run.finish(1min).metrics[Metric::kOverloadSeconds] == seconds);
}

}  // namespace
}  // namespace scalerace::testing
