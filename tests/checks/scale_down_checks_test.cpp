#include <doctest/doctest.h>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"
#include "tests/checks/staged_run.h"

namespace scalerace::testing {
namespace {

TEST_CASE("double-scale-down") {
  StagedRun run;
  Times expected;
  SUBCASE("a second request for the same machines") {
    run.at(10s).remove({3, 4, 5});
    run.at(20s).remove({3, 4, 5});
    expected = {20s};
    CHECK(run.finish(1min).violations.at(0).message ==
          "the autoscaler lowered the target of a from 3 to 0 for a-m4, a-m5 and a-m6, but had already "
          "lowered it for the same machines 10s earlier");
  }
  SUBCASE("one request that commits twice, the second time after it has ended") {
    const RecordId removal = run.ask_removal({5});
    run.at(10s).write(5, SizeReason::kUnneeded, kA, removal);
    run.emit(record::RemovalEnded{kA, removal, Outcome::kApiError});
    run.at(15s).write(4, SizeReason::kUnneeded, kA, removal);
    expected = {15s};
  }
  SUBCASE("a machine that has gone") {
    run.remove({5});
    run.emit(record::MachineChanged{kA, {5}, MachineChange::kGone});
    run.at(1h).remove({5});
    expected = {1h};
  }
  SUBCASE("not a repeat that commits nothing") {
    run.remove({5});
    run.at(10s).ask_removal({5});
  }
  SUBCASE("not overlapping requests whose units can each have a machine") {
    run.write(5, SizeReason::kUnneeded, kA, run.ask_removal({4, 5}));
    run.at(10s).remove({4});
  }
  SUBCASE("not placeholders") {
    for (const int to : {4, 2}) {
      run.write(to, SizeReason::kCreateError, kA,
                run.emit(record::RemovalRequested{kA, {}, SizeReason::kCreateError, {}, 2}));
    }
  }
  CHECK(run.violations(CheckKind::kDoubleScaleDown) == expected);
}

TEST_CASE("wrong-node-removed") {
  StagedRun run;
  Times expected;
  SUBCASE("the provider takes other nodes, and one pass is one violation") {
    run.remove({4, 5});
    run.at(5s).delete_machine(0);
    run.at(5100ms).delete_machine(1);
    expected = {5s};
    CHECK(run.finish(6s).violations.at(0).message ==
          "the autoscaler lowered the target of a, and that removed a-m1 and a-m2 (running 2 pods), which it "
          "had not "
          "chosen");
  }
  SUBCASE("a request that failed leaves nothing chosen") {
    run.emit(record::RemovalEnded{kA, run.ask_removal({0}), Outcome::kApiError});
    run.remove({5});
    run.at(5s).delete_machine(0, DeletionReason::kNamed);
    expected = {5s};
  }
  SUBCASE("a resize excuses one node for each unit") {
    run.write(5, SizeReason::kResize);
    run.remove({5});
    run.at(5s).delete_machine(0);
    run.at(9s).delete_machine(1);
    expected = {9s};
  }
  SUBCASE("a resize that was undone excuses none") {
    run.write(5, SizeReason::kResize);
    run.write(6, SizeReason::kResize);
    run.remove({5});
    run.at(5s).delete_machine(0);
    expected = {5s};
  }
  SUBCASE("not the machine of another request that still runs") {
    run.ask_removal({4});
    run.remove({5});
    run.delete_machine(4);
  }
  SUBCASE("not a duplicate's share, a machine without a node, or a replacement") {
    run.join(6);
    run.remove({5});
    run.delete_machine(0);
    run.delete_machine(1, DeletionReason::kFailed);
    run.delete_machine(2, DeletionReason::kRollout);
    run.delete_machine(7, DeletionReason::kSurplus, false);
  }
  CHECK(run.violations(CheckKind::kWrongNodeRemoved) == expected);
}

Times scale_down_twice(bool local, Time second, GroupId group, bool restart = false) {
  Scenario scenario = two_groups();
  scenario.settings.edit<autoscaler::Settings>().flags.delay_after_delete = 10min;
  scenario.settings.edit<autoscaler::Settings>().flags.delay_type_local = local;
  StagedRun run(scenario);
  const RecordId first = run.loop();
  for (const int machine : {0, 1}) run.emit(record::ScaleDownStarted{kA, {machine}, first});
  run.at(1min).remove({0});
  run.at(second);
  const RecordId loop = restart ? run.emit(autoscaler::LoopStarted{1}) : run.loop();
  for (const int machine : {2, 3}) run.at(second + 1s).emit(record::ScaleDownStarted{group, {machine}, loop});
  return run.violations(CheckKind::kCooldownIgnored);
}

TEST_CASE("cooldown-ignored goes by the starts of one process's loops") {
  CHECK(scale_down_twice(false, 10min - 1ms, kB) == Times{10min + 999ms});
  CHECK(scale_down_twice(false, 10min, kA).empty());
  CHECK(scale_down_twice(false, 2min, kA, true).empty());
}

TEST_CASE("a local cooldown is one group's, and runs from the request's success") {
  CHECK(scale_down_twice(true, 10min, kA) == Times{10min + 1s});
  CHECK(scale_down_twice(true, 11min, kA).empty());
  CHECK(scale_down_twice(true, 2min, kB).empty());
}

TEST_CASE("below-min-size is a lowering by the autoscaler") {
  Scenario scenario = two_groups();
  scenario.groups[0].min = 5;
  StagedRun run(scenario);
  run.at(1s).remove({5});
  run.at(2s).remove({4});
  run.at(3s).write(1, SizeReason::kResize);
  run.at(4s).write(2, SizeReason::kScaleUp);
  CHECK(run.violations(CheckKind::kBelowMinSize) == Times{2s});
}

TEST_CASE("stranded-node") {
  StagedRun run;
  run.at(1min).cordon(5);
  Times expected;
  SUBCASE("fires once, when its time is up, whatever requests commit nothing") {
    run.at(10min).emit(record::ScaleDownStarted{kA, {5}});
    run.ask_removal({5});
    run.at(1h).cordon(5);
    expected = {21min};
  }
  SUBCASE("counts from when the group is no longer above its target") {
    run.remove({5});
    run.at(30min).write(6, SizeReason::kScaleUp);
    expected = {50min};
  }
  SUBCASE("counts from the end of a fault") {
    const RecordId hang = run.at(20min).begin(EventKind::kHang);
    run.at(1h).end(hang, EventKind::kHang);
    expected = {80min};
  }
  SUBCASE("counts from the end of the evictions") {
    run.emit(record::ScaleDownStarted{kA, {5}, {}, 1});
    run.at(1h).ask_removal({5});
    expected = {80min};
  }
  SUBCASE("not if it is freed just in time") { run.at(21min - 1ms).cordon(5, false); }
  SUBCASE("not while its machine is being deleted") { run.delete_machine(5, DeletionReason::kFailed); }
  CHECK(run.violations(CheckKind::kStrandedNode) == expected);
}

TEST_CASE("idle-node") {
  Scenario scenario = two_groups();
  const auto with_one_empty_node = [&](auto story) {
    StagedRun run(scenario);
    for (int node = 0; node < 5; ++node) run.pod(node, PodChange::kSettled, node);
    run.pod(5, PodChange::kSettled, 5, PodEnding::kNone, kAgent);
    story(run);
    return run.violations(CheckKind::kIdleNode);
  };
  const auto nothing = [](StagedRun&) {};
  SUBCASE("fires once, after the unneeded time, the longest delay and its own") {
    CHECK(with_one_empty_node(nothing) == Times{30min});
  }
  SUBCASE("starts again at any change of a target") {
    CHECK(with_one_empty_node([](StagedRun& run) { run.at(29min).write(1, SizeReason::kScaleUp, kB); }) ==
          Times{59min});
  }
  SUBCASE("waits while a pod is pending") {
    CHECK(with_one_empty_node([](StagedRun& run) {
            run.at(1min).pod(6, PodChange::kCreated);
            run.at(1h).pod(6, PodChange::kTerminating);
          }) == Times{90min});
  }
  SUBCASE("not where the node could not go") {
    SUBCASE("at the minimum") { scenario.groups[0].min = 6; }
    SUBCASE("scale-down disabled") {
      scenario.settings.edit<autoscaler::Settings>().flags.scale_down_enabled = false;
    }
    SUBCASE("DaemonSets at the threshold") { scenario.workloads[1].requests["cpu"] = Quantity{1000}; }
    CHECK(with_one_empty_node(nothing).empty());
  }
}

}  // namespace
}  // namespace scalerace::testing
