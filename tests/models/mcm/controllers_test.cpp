#include <doctest/doctest.h>

#include "models/mcm/decisions.h"
#include "models/mcm/settings.h"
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

TEST_CASE("unhealthy machines are replaced one at a time, but all at once before 0.44") {
  const auto time_between_failures = [](const std::string& version) {
    const Simulated run =
        run_with("{at: 10s, do: lose-node, nodeGroup: a, count: 2}", "mcm: {version: " + version + "}");
    const auto failed = changes(run, MachineChange::kUnhealthy);
    REQUIRE(failed.size() == 2);
    return failed[1].at - failed[0].at;
  };
  CHECK(time_between_failures("0.44.0") > 1min);
  CHECK(time_between_failures("0.43.0") < 1min);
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

std::string release(const std::string& version) { return "mcm: {version: " + version + "}\n"; }

Time first(const Simulated& run, MachineChange change) { return changes(run, change).at(0).at; }

Time first_deletion(const Simulated& run) { return run.all<record::MachineDeleting>().at(0).at; }

TEST_CASE(
    "from 0.61 a lost node's machine is deleted with its Node, and before that after the health timeout") {
  const std::string loss = "{at: 10s, do: lose-node, nodeGroup: a}";
  CHECK(first_deletion(run_with(loss)) < 66s);
  CHECK(first_deletion(run_with(loss, release("0.60.2"))) > 11min);
}

TEST_CASE("a lost node's pods are evicted at once, but its drain ends only when it has been unready for 5m") {
  const Simulated run = run_with("{at: 10s, do: lose-node, nodeGroup: a}",
                                 "workloads: [{name: web, replicas: 3, requests: {cpu: 1500m}}]");
  CHECK(run.at("workloads.web.readyPods", 3min) == 3);
  CHECK(first(run, MachineChange::kGone) > 6min);
  CHECK(first(run, MachineChange::kGone) < 8min);
}

TEST_CASE("a partitioned machine that returns within the health timeout is kept") {
  const Simulated run = run_with("{at: 10s, do: partition, nodeGroup: a, for: 9m}");
  CHECK(run.values("nodeGroups.a.readyNodes") == std::vector<int64_t>{3, 2, 3});
  CHECK(run.all<record::MachineDeleting>().empty());
}

TEST_CASE("a long partition costs one machine at a time, and the rest return") {
  const Simulated run = run_with("{at: 10s, do: partition, nodeGroup: a, count: 2, for: 12m}");
  CHECK(changes(run, MachineChange::kUnhealthy).size() == 1);
  CHECK(run.last("nodeGroups.a.readyNodes") == 3);
}

TEST_CASE("the drain of a node that falls silent after its machine was deleted waits for the drain timeout") {
  const Simulated run = run_with(
      "{at: 10s, do: resize, nodeGroup: a, size: 0}, {at: 11s, do: partition, nodeGroup: a, count: 3}",
      "mcm: {machineControllerFlags: {machine-drain-timeout: 20m}}\n"
      "workloads: [{name: web, replicas: 3, requests: {cpu: 1500m}}]");
  CHECK(first(run, MachineChange::kGone) > 20min);
  CHECK(changes(run, MachineChange::kGone).size() == 3);
}

TEST_CASE("a Failed machine is deleted before its replacement is made, and 0.60.3 waits until it is gone") {
  const std::string events = "{at: 10s, do: partition, nodeGroup: a}";
  const Simulated newest = run_with(events);
  CHECK(first(newest, MachineChange::kCreated) > first_deletion(newest));
  CHECK(first(newest, MachineChange::kCreated) < first_deletion(newest) + 1s);
  const Simulated backport = run_with(events, release("0.60.3"));
  CHECK(first(backport, MachineChange::kCreated) > first(backport, MachineChange::kGone));
  const Simulated next = run_with(events, release("0.61.0"));
  CHECK(first(next, MachineChange::kCreated) < first(next, MachineChange::kGone));
}

TEST_CASE("from 0.51 to 0.60.0 there are 5s between the finalizer and the call to the cloud") {
  const auto launched = [](const std::string& version) {
    return first(run_with("{at: 10s, do: resize, nodeGroup: a, size: 4}", release(version)),
                 MachineChange::kLaunched);
  };
  CHECK(launched("0.50.0") < 13s);
  CHECK(launched("0.51.0") > 17s);
  CHECK(launched("0.60.1") < 13s);
}

TEST_CASE("a machine that the cloud refused is tried again after resource-exhausted-retry") {
  const Simulated run = run_with(
      "{at: 5s, do: cloud-fault, nodeGroup: a, mode: out-of-capacity, for: 30s},"
      "{at: 10s, do: resize, nodeGroup: a, size: 4}",
      "mcm: {machineControllerFlags: {resource-exhausted-retry: 1m}}");
  CHECK(first(run, MachineChange::kLaunched) > 70s);
  CHECK(first(run, MachineChange::kLaunched) < 80s);
}

TEST_CASE("a frozen machine controller probes each minute, and resumes 30s after the thaw") {
  const Simulated run = run_with(
      "{at: 0s, do: api-fault, client: machine-controller, mode: reject, for: 5m},"
      "{at: 3m, do: resize, nodeGroup: a, size: 4}",
      "mcm: {machineControllerFlags: {leader-elect: false}}");
  CHECK(first(run, MachineChange::kLaunched) > 5min + 30s);
  CHECK(first(run, MachineChange::kLaunched) < 5min + 100s);
}

TEST_CASE("a failed deletion is not retried until the set's next pass") {
  const Simulated run = run_with(
      "{at: 0s, do: api-fault, client: mcm, resource: machines, verb: write, mode: reject, for: 20s},"
      "{at: 10s, do: resize, nodeGroup: a, size: 2}");
  CHECK(first_deletion(run) > 30s);
  CHECK(run.last("nodeGroups.a.readyNodes") == 2);
}

TEST_CASE("a pod that its budget keeps is deleted after machine-max-evict-retries") {
  const Simulated run =
      run_with("{at: 10s, do: resize, nodeGroup: a, size: 2}",
               "mcm: {machineControllerFlags: {machine-max-evict-retries: 3}}\n"
               "workloads: [{name: web, replicas: 4, requests: {cpu: 1500m}, pdb: {minAvailable: 3}}]");
  CHECK(first(run, MachineChange::kTerminated) > 80s + 30s);
  CHECK(first(run, MachineChange::kTerminated) < 3min);
}

TEST_CASE("from 0.40 the surge counts terminating machines, and misses those that a late status lacks") {
  const auto created_by = [](Time time, const std::string& fault, const std::string& version) {
    const Simulated run = run_with("{at: 10s, do: rollout, nodeGroup: a}" + fault, release(version));
    return std::ranges::count_if(changes(run, MachineChange::kCreated),
                                 [&](const Record& one) { return one.at < time; });
  };
  CHECK(created_by(2min, "", "0.62.1") == 1);
  CHECK(created_by(2min, "", "0.39.0") == 2);
  const std::string slow =
      ", {at: 0s, do: api-fault, client: mcm, resource: machines, mode: delay, delay: 5s}";
  CHECK(created_by(1min, slow, "0.62.1") > 1);
}

TEST_CASE("the defaults follow the release, and Gardener looks for orphan VMs every 30 minutes") {
  CHECK(default_machine_controller_flags({0, 39}, FlagDefaults::kUpstream).workers == 10);
  CHECK(default_machine_controller_flags(kNewestVersion, FlagDefaults::kUpstream).orphan_period == 15min);
  CHECK(default_machine_controller_flags(kNewestVersion, FlagDefaults::kGardener).orphan_period == 30min);
}

TEST_CASE("MCM gives every bare name the time of the first, so a later machine goes before the count does") {
  const auto machines_created = [](const std::string& autoscaler) {
    return Simulated("duration: 40m\nmcm: {version: 0.62.1}\nautoscaler: {version: " + autoscaler + R"(}
nodeGroups: [{name: a, min: 1, max: 5, size: 3, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 2, requests: {cpu: 1500m}}]
events:
  - {at: 15m, do: scale, workload: web, replicas: 1}
  - {at: 15m, do: api-fault, client: mcm, resource: machinesets, verb: write, mode: reject, for: 12m})")
        .metric(Metric::kMachinesCreated);
  };
  CHECK(machines_created("1.30.2") == 1);
  CHECK(machines_created("1.30.3") == 0);
}

}  // namespace
}  // namespace scalerace::mcm
