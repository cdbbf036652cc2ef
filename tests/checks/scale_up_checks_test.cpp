#include <doctest/doctest.h>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"
#include "tests/checks/staged_run.h"

namespace scalerace::testing {
namespace {

// Two pods wait, and two nodes are ordered for them; then, after `story`, `more` nodes in `group`.
Times order_again(const Scenario& scenario, int more, auto story, GroupId group = kA) {
  StagedRun run(scenario);
  for (const int pod : {0, 1}) run.pod(pod, PodChange::kCreated);
  run.at(10s).loop();
  run.write(8, SizeReason::kScaleUp);
  story(run.at(20s));
  run.loop();
  run.write((group == kA ? 8 : 0) + more, SizeReason::kScaleUp, group);
  return run.violations(CheckKind::kOverprovisioning);
}

TEST_CASE("overprovisioning") {
  Scenario scenario = two_groups();
  const auto nothing = [](StagedRun&) {};
  const auto new_pod = [](StagedRun& run) { run.pod(2, PodChange::kCreated); };
  SUBCASE("a second order for the same pods, in any group") {
    CHECK(order_again(scenario, 1, nothing) == Times{20s});
    CHECK(order_again(scenario, 2, nothing, kB) == Times{20s});
  }
  SUBCASE("a new pod deserves one node and no more") {
    CHECK(order_again(scenario, 1, new_pod).empty());
    CHECK(order_again(scenario, 2, new_pod) == Times{20s});
  }
  SUBCASE("pods wait in the autoscaler's cache, and on the nodes that it drains") {
    CHECK(
        order_again(scenario, 1, [](StagedRun& run) { run.emit(autoscaler::PendingSeen{kWeb, 3}); }).empty());
    CHECK(order_again(scenario, 1, [](StagedRun& run) {
            run.pod(2, PodChange::kSettled, 0);
            run.emit(record::ScaleDownStarted{kA, {0}, {}, 1});
          }).empty());
  }
  SUBCASE("a unit that has arrived, failed, met a fault or timed out is not on its way") {
    CHECK(order_again(scenario, 1, [](StagedRun& run) { run.join(6); }).empty());
    CHECK(order_again(scenario, 1, [](StagedRun& run) {
            run.emit(record::MachineChanged{kA, {6}, MachineChange::kCreateError});
          }).empty());
    CHECK(order_again(
              scenario, 2, [](StagedRun& run) { run.begin(EventKind::kCloudFault, {}, kA); }, kB)
              .empty());
    CHECK(order_again(scenario, 2, [](StagedRun& run) { run.at(10s + 15min); }).empty());
    CHECK(order_again(scenario, 2, [](StagedRun& run) { run.at(15min); }) == Times{15min});
  }
  SUBCASE("small pods need a node each only if they shun each other") {
    scenario.workloads[0].requests["cpu"] = Quantity{100};
    CHECK(order_again(scenario, 1, new_pod) == Times{20s});
    scenario.workloads[0].affinity.anti.required = {{}};
    CHECK(order_again(scenario, 1, new_pod).empty());
  }
}

TEST_CASE("a surplus machine absorbs an ordered unit") {
  StagedRun run;
  run.pod(0, PodChange::kCreated);
  run.write(5, SizeReason::kResize);
  for (const int to : {6, 7}) {
    run.loop();
    run.write(to, SizeReason::kScaleUp);
  }
  CHECK(run.violations(CheckKind::kOverprovisioning).empty());
}

TEST_CASE("autoscaler-stuck") {
  StagedRun run;
  const auto loops = [&](Time from, Time to, autoscaler::LoopExit exit) {
    for (Time time = from; time <= to; time += 10s)
      run.emit(autoscaler::LoopEnded{run.at(time).loop(), exit});
  };
  loops(0s, 290s, autoscaler::LoopExit::kSizeRepairFailed);
  Times expected;
  SUBCASE("once for the whole stall") {
    loops(5min, 20min, autoscaler::LoopExit::kClusterUnhealthy);
    expected = {5min};
  }
  SUBCASE("not across a loop that reaches the scale-up step") {
    loops(295s, 295s, autoscaler::LoopExit::kScaleUpFailed);
    loops(5min, 9min, autoscaler::LoopExit::kSizeRepairFailed);
  }
  SUBCASE("counts from the end of a fault") {
    const RecordId fault = run.begin(EventKind::kApiFault);
    loops(5min, 15min, autoscaler::LoopExit::kRefreshFailed);
    run.at(15min + 5s).end(fault, EventKind::kApiFault);
    loops(16min, 30min, autoscaler::LoopExit::kRefreshFailed);
    expected = {21min};
  }
  SUBCASE("a cloud fault excuses nothing") {
    run.begin(EventKind::kCloudFault, {}, kA);
    loops(5min, 5min, autoscaler::LoopExit::kSizeRepairFailed);
    expected = {5min};
  }
  CHECK(run.violations(CheckKind::kAutoscalerStuck) == expected);
}

TEST_CASE("pending-too-long") {
  Scenario scenario = two_groups();
  scenario.groups[1].autoscaled = false;
  const auto waits = [&](auto story) {
    StagedRun run(scenario);
    run.at(1min).pod(0, PodChange::kCreated);
    run.at(2min).pod(1, PodChange::kCreated);
    story(run);
    return run.violations(CheckKind::kPendingTooLong);
  };
  const auto nothing = [](StagedRun&) {};
  SUBCASE("fires once for a workload, by its oldest waiting pod") {
    CHECK(waits(nothing) == Times{31min});
    CHECK(waits([](StagedRun& run) { run.at(30min).pod(0, PodChange::kBound, 0); }) == Times{32min});
    scenario.settings.edit<autoscaler::Settings>().flags.new_pod_scale_up_delay = 5min;
    CHECK(waits(nothing) == Times{36min});
  }
  SUBCASE("an order that meets a fault holds the clock until its back-off is over") {
    CHECK(waits([](StagedRun& run) {
            run.emit(autoscaler::ScaleUpChanged{kA, autoscaler::ScaleUpOutcome::kOpened, true});
            run.end(run.begin(EventKind::kCloudFault, {}, kA), EventKind::kCloudFault, kA);
            run.at(40min).emit(
                autoscaler::ScaleUpChanged{kA, autoscaler::ScaleUpOutcome::kTimedOut, false, 45min});
          }) == Times{75min});
  }
  SUBCASE("not while the cloud fails, or the pods' own rules forbid the group") {
    CHECK(waits([](StagedRun& run) { run.begin(EventKind::kCloudFault, {}, kA); }).empty());
    CHECK(waits([](StagedRun& run) {
            run.emit(autoscaler::PendingJudged{kWeb, kA, autoscaler::PendingVerdict::kTopologyForbids});
          }).empty());
  }
  SUBCASE("not where no node is owed") {
    SUBCASE("at the maximum") { scenario.groups[0].max = 6; }
    SUBCASE("at the cluster's limit") {
      scenario.settings.edit<autoscaler::Settings>().flags.max_nodes_total = 6;
    }
    SUBCASE("expendable") { scenario.workloads[0].priority = -11; }
    SUBCASE("too large beside the DaemonSet") { scenario.workloads[0].requests["cpu"] = Quantity{1950}; }
    CHECK(waits(nothing).empty());
  }
}

}  // namespace
}  // namespace scalerace::testing
