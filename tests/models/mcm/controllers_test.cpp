#include <doctest/doctest.h>

#include "models/mcm/decisions.h"
#include "tests/support/simulated.h"

// MCM's own controllers, on a group that the autoscaler does not manage.
namespace scalerace::mcm {
namespace {

using testing::Simulated;

Simulated run_with(const std::string& events, const std::string& more = "") {
  return Simulated(
      "duration: 40m\n"
      "nodeGroups: [{name: a, autoscaled: false, max: 20, size: 3, node: {cpu: 2, memory: 8Gi}}]\n"
      "events: [" +
      events + "]\n" + more);
}

std::vector<Record> changes(const Simulated& run, MachineChange change) {
  return run.all<record::MachineChanged>([&](const auto& one) { return one.change == change; });
}

TEST_CASE("a surplus takes a Pending machine before any older Running one") {
  const Simulated run =
      run_with("{at: 10s, do: resize, nodeGroup: a, size: 4}, {at: 40s, do: resize, nodeGroup: a, size: 3}");
  const auto deleted = run.all<record::MachineDeleting>();
  REQUIRE(deleted.size() == 1);
  CHECK(deleted[0].as<record::MachineDeleting>()->machine == MachineId{3});
  CHECK(deleted[0].as<record::MachineDeleting>()->reason == DeletionReason::kSurplus);
}

TEST_CASE("a deletion goes through every stage, with a pause between them") {
  const Simulated run = run_with("{at: 10s, do: resize, nodeGroup: a, size: 2}");
  const auto terminated = changes(run, MachineChange::kTerminated);
  const auto gone = changes(run, MachineChange::kGone);
  REQUIRE(terminated.size() == 1);
  REQUIRE(gone.size() == 1);
  CHECK(terminated[0].at >= 25s);
  CHECK(gone[0].at >= terminated[0].at + 10s);
  CHECK(run.last("nodeGroups.a.readyNodes") == 2);
}

TEST_CASE("a machine that never joins fails after the creation timeout, and is replaced") {
  const Simulated run = run_with(
      "{at: 5s, do: cloud-fault, nodeGroup: a, mode: never-joins, for: 2m},"
      "{at: 10s, do: resize, nodeGroup: a, size: 4}");
  const auto failed = changes(run, MachineChange::kTimedOut);
  REQUIRE(failed.size() == 1);
  CHECK(failed[0].at > 20min);
  CHECK(failed[0].at < 23min);
  CHECK(run.last("nodeGroups.a.readyNodes") == 4);
}

TEST_CASE("unhealthy machines are replaced one at a time, but all at once in 0.39") {
  const auto time_between_failures = [](const std::string& version) {
    const Simulated run =
        run_with("{at: 10s, do: lose-node, nodeGroup: a, count: 2}", "mcm: {version: " + version + "}");
    const auto failed = changes(run, MachineChange::kUnhealthy);
    REQUIRE(failed.size() == 2);
    return failed[1].at - failed[0].at;
  };
  CHECK(time_between_failures("0.55.1") > 1min);
  CHECK(time_between_failures("0.39.0") < 1min);
}

TEST_CASE("a rolling update replaces every machine, and keeps the group's nodes Ready") {
  const Simulated run = run_with("{at: 10s, do: rollout, nodeGroup: a, maxSurge: 1, maxUnavailable: 0}");
  CHECK(
      run.all<record::MachineDeleting>([](const auto& one) { return one.reason == DeletionReason::kRollout; })
          .size() == 3);
  CHECK(std::ranges::min(run.values("nodeGroups.a.readyNodes")) == 3);
  CHECK(run.all<record::RolloutEnded>().size() == 1);
}

TEST_CASE("terminating machines freeze a MachineSet, until they are gone") {
  const Simulated run = run_with(
      "{at: 10s, do: resize, nodeGroup: a, size: 10}, {at: 10m, do: resize, nodeGroup: a, size: 1},"
      "{at: 10m, do: hang, component: machine-controller, for: 5m}");
  const auto frozen = run.all<MachineSetFrozen>();
  REQUIRE(frozen.size() == 2);
  CHECK(frozen[0].as<MachineSetFrozen>()->frozen);
  CHECK(frozen[1].at > 15min);
}

}  // namespace
}  // namespace scalerace::mcm
