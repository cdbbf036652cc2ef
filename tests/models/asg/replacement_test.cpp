#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "sim/random.h"
#include "tests/support/simulated.h"

namespace scalerace::asg {
namespace {

using testing::Simulated;

// Three nodes, each full with one pod. A new one is Ready 97 s after it is asked for.
Simulated three_nodes(const std::string& group, const std::string& events, const std::string& web = "") {
  return Simulated(
      fmt::format("duration: 1h\n"
                  "nodeGroups: [{{name: a, provider: aws-asg, autoscaled: false, max: 3, size: 3, node: "
                  "{{cpu: 2, memory: 8Gi}}, {}}}]\n"
                  "workloads: [{{name: web, replicas: 3, requests: {{cpu: 1500m}}, {}}}]\n"
                  "events: [{}]",
                  group, web, events));
}

constexpr const char* kManaged = "managed: true";
constexpr const char* kRollout = "{at: 1m, do: rollout, nodeGroup: a}";
constexpr const char* kInterrupt = "{at: 1m, do: interrupt, nodeGroup: a}";
constexpr const char* kOneAtATime = "pdb: {maxUnavailable: 1}";
constexpr const char* kNoEviction = "pdb: {maxUnavailable: 0}";

Record rollout_end(const Simulated& run) {
  const std::vector<Record> ends = run.all<record::RolloutEnded>();
  REQUIRE(ends.size() == 1);
  return ends.front();
}

RolloutOutcome outcome_of(const Simulated& run) {
  return rollout_end(run).as<record::RolloutEnded>()->outcome;
}

std::vector<Time> times_of(const std::vector<Record>& records) {
  std::vector<Time> times(records.size());
  std::ranges::transform(records, times.begin(), &Record::at);
  return times;
}

std::vector<Time> machine_times(const Simulated& run, MachineChange change) {
  return times_of(run.all<record::MachineChanged>([&](const auto& one) { return one.change == change; }));
}

std::vector<Time> deletion_times(const Simulated& run, DeletionReason reason) {
  return times_of(run.all<record::MachineDeleting>([&](const auto& one) { return one.reason == reason; }));
}

int64_t fewest_ready(const Simulated& run) { return std::ranges::min(run.values("workloads.web.readyPods")); }

TEST_CASE("an upgrade adds two nodes a zone, above the maximum, replaces each old one, and takes them back") {
  const Simulated run = three_nodes(kManaged, kRollout, kOneAtATime);
  CHECK(run.values("nodeGroups.a.target") == std::vector<int64_t>{3, 5, 4, 3});
  CHECK(outcome_of(run) == RolloutOutcome::kDone);
  CHECK(fewest_ready(run) == 2);
  const std::vector<Time> drains = machine_times(run, MachineChange::kDraining);
  const std::vector<Time> deletions = deletion_times(run, DeletionReason::kRollout);
  REQUIRE(drains.size() == 3);
  REQUIRE(deletions.size() == 3);
  CHECK(drains[0] >= 1min + 97s);
  CHECK(deletions[0] >= drains[0] + 60s);
  CHECK(drains[1] >= deletions[0] + 97s);
  CHECK(run.result().judgement.violations.empty());
}

TEST_CASE("an upgrade drains as many nodes at once as maxUnavailable") {
  const Simulated run = three_nodes("managed: true, maxUnavailable: 100%", kRollout);
  const std::vector<Time> drains = machine_times(run, MachineChange::kDraining);
  CHECK(drains == std::vector(3, drains.at(0)));
  CHECK(std::ranges::max(run.values("nodeGroups.a.target")) == 6);
}

TEST_CASE("a minimal upgrade terminates first") {
  const Simulated run = three_nodes("managed: true, asg: {updateStrategy: MINIMAL}", kRollout);
  CHECK(run.values("nodeGroups.a.target") == std::vector<int64_t>{3});
  CHECK(machine_times(run, MachineChange::kDraining).at(0) == 1min);
  CHECK(outcome_of(run) == RolloutOutcome::kDone);
}

TEST_CASE("a budget of 0 fails an upgrade after 15 minutes, and only then are its cordons stranded") {
  const Simulated run = three_nodes(kManaged, kRollout, kNoEviction);
  CHECK(outcome_of(run) == RolloutOutcome::kPodEvictionFailure);
  CHECK(rollout_end(run).at == machine_times(run, MachineChange::kDraining).at(0) + 15min);
  CHECK(fewest_ready(run) == 3);
  const Judgement& judgement = run.result().judgement;
  CHECK(judgement.failed_rollouts.size() == 1);
  CHECK(judgement.count(CheckKind::kStrandedNode) == 3);
  CHECK(judgement.violations.at(0).at > rollout_end(run).at);
}

TEST_CASE("a forced upgrade deletes the pods that it cannot evict") {
  const Simulated run =
      three_nodes(kManaged, "{at: 1m, do: rollout, nodeGroup: a, force: true}", kNoEviction);
  CHECK(run.metric(Metric::kEvictions) == 3);
  CHECK(deletion_times(run, DeletionReason::kRollout).at(0) ==
        machine_times(run, MachineChange::kDraining).at(0) + 16min);
}

TEST_CASE("an upgrade fails before any cordon if its new nodes do not come") {
  std::string fault = "nodeGroup: a";
  SUBCASE("in any zone") {}
  SUBCASE("in one zone") { fault = "zone: y"; }
  const Simulated run =
      three_nodes("managed: true, zones: [x, y, z]",
                  fmt::format("{{at: 1s, do: cloud-fault, mode: out-of-capacity, {}}}, {}", fault, kRollout));
  CHECK(outcome_of(run) == RolloutOutcome::kNodeCreationFailure);
  CHECK(rollout_end(run).at == 16min);
  CHECK(run.all<record::NodeChanged>([](const auto& node) { return node.cordoned; }).empty());
}

TEST_CASE("a second rollout of a group is refused while the first runs") {
  const Simulated run =
      three_nodes(kManaged, fmt::format("{}, {{at: 2m, do: rollout, nodeGroup: a}}", kRollout));
  CHECK(run.result().ineffective_events == std::vector{1});
  CHECK(deletion_times(run, DeletionReason::kRollout).size() == 3);
}

TEST_CASE("the autoscaler keeps its headroom during an upgrade, and leaves the new nodes alone") {
  const Simulated run(R"(
duration: 40m
autoscaler: {flags: {scale-down-unneeded-time: 10s, scale-down-delay-after-add: 0s}}
nodeGroups: [{name: a, provider: aws-asg, managed: true, min: 1, max: 4, size: 3, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 3, requests: {cpu: 1500m}}]
events: [{at: 1m, do: rollout, nodeGroup: a}, {at: 150s, do: scale, workload: web, replicas: 9}])");
  CHECK(std::ranges::max(run.values("nodeGroups.a.target")) == 6);
  // It removes the three old nodes as they are drained. That is no flapping, though it replaces each.
  const std::vector<Record> removals = run.all<record::ScaleDownStarted>();
  CHECK(removals.size() == 3);
  for (const Record& removal : removals) CHECK(removal.as<record::ScaleDownStarted>()->machine.index() < 3);
  CHECK(run.result().judgement.violations.empty());
  CHECK(outcome_of(run) == RolloutOutcome::kLeftLarger);
}

TEST_CASE("an instance refresh terminates a batch without a drain, and waits for the warm-up") {
  const Simulated run = three_nodes("", kRollout, kNoEviction);
  CHECK(deletion_times(run, DeletionReason::kRollout) == std::vector<Time>{60s, 365s, 670s});
  CHECK(run.metric(Metric::kEvictions) == 0);
  CHECK(fewest_ready(run) == 2);
  CHECK(run.values("nodeGroups.a.target") == std::vector<int64_t>{3});
  CHECK(outcome_of(run) == RolloutOutcome::kDone);
}

TEST_CASE("an instance refresh that may lose no instance launches first") {
  const Simulated run = three_nodes("asg: {minHealthyPercentage: 100, maxHealthyPercentage: 200}", kRollout);
  CHECK(machine_times(run, MachineChange::kCreated) == std::vector<Time>(3, 60s));
  CHECK(deletion_times(run, DeletionReason::kRollout) == std::vector<Time>(3, 365s));
}

TEST_CASE("an instance refresh does not look at Nodes, so it replaces a whole group with broken ones") {
  const Simulated run = three_nodes(
      "", fmt::format("{{at: 1s, do: cloud-fault, nodeGroup: a, mode: never-joins}}, {}", kRollout));
  CHECK(outcome_of(run) == RolloutOutcome::kDone);
  CHECK(run.last("nodeGroups.a.readyNodes") == 0);
}

TEST_CASE("an instance refresh fails after an hour without a launch") {
  const Simulated run = three_nodes(
      "",
      "{at: 0s, do: cloud-fault, nodeGroup: a, mode: out-of-capacity}, {at: 0s, do: rollout, nodeGroup: a}");
  CHECK(outcome_of(run) == RolloutOutcome::kNoProgress);
  CHECK(run.last("nodeGroups.a.readyNodes") == 2);
}

TEST_CASE("a group that drains holds a surplus instance until its pods have gone, or its time is up") {
  const auto terminated = [](const std::string& group, const std::string& web) {
    return machine_times(three_nodes(group, "{at: 1m, do: resize, nodeGroup: a, size: 2}", web),
                         MachineChange::kTerminated)
        .at(0);
  };
  CHECK(terminated("", kNoEviction) == 1min + 30s);
  CHECK(terminated(kManaged, "stopTime: 18s") == 1min + 20s + 30s);
  CHECK(terminated(kManaged, kNoEviction) == 1min + 15min + 30s);
  CHECK(terminated("asg: {terminationHandler: queue}", kNoEviction) == 1min + 5min + 30s);
}

TEST_CASE("on a notice, a plain ASG does nothing until the instance is gone") {
  const Simulated run = three_nodes("", kInterrupt);
  CHECK(machine_times(run, MachineChange::kLost) == std::vector<Time>{3min});
  CHECK(machine_times(run, MachineChange::kCreated) == std::vector<Time>{3min});
  CHECK(run.metric(Metric::kEvictions) == 0);
}

TEST_CASE("on a notice, a termination handler drains, and a managed group also launches") {
  const Simulated handled = three_nodes("asg: {terminationHandler: imds}", kInterrupt);
  CHECK(handled.metric(Metric::kEvictions) == 1);
  CHECK(machine_times(handled, MachineChange::kCreated) == std::vector<Time>{3min});
  const Simulated managed = three_nodes(kManaged, kInterrupt);
  CHECK(managed.metric(Metric::kEvictions) == 1);
  CHECK(machine_times(managed, MachineChange::kCreated) == std::vector<Time>{1min});
  CHECK(machine_times(managed, MachineChange::kLost).empty());
}

TEST_CASE("a budget cannot keep an interrupted instance") {
  const Simulated run = three_nodes(kManaged, kInterrupt, kNoEviction);
  CHECK(machine_times(run, MachineChange::kLost) == std::vector<Time>{3min});
  CHECK(run.metric(Metric::kMachinesCreated) == 1);
  CHECK(run.last("workloads.web.readyPods") == 3);
  CHECK(three_nodes("cloud: gce", kInterrupt, kNoEviction).metric(Metric::kEvictions) == 1);
}

TEST_CASE("an interruption spares the on-demand part of a spot group") {
  const Simulated run = three_nodes("capacityType: spot, onDemand: {base: 2}",
                                    "{at: 1m, do: interrupt, nodeGroup: a, count: 3}");
  CHECK(machine_times(run, MachineChange::kLost).size() == 1);
}

TEST_CASE("in a zone outage an ASG launches elsewhere, and moves back afterwards") {
  const Simulated run = three_nodes("zones: [x, y, z]", "{at: 1m, do: zone-outage, zone: y, for: 20m}",
                                    "nodeSelector: {topology.kubernetes.io/zone: y}");
  CHECK(machine_times(run, MachineChange::kLost) == std::vector<Time>{1min});
  CHECK(run.at("nodeGroups.a.readyNodes", 10min) == 3);
  CHECK(run.at("workloads.web.readyPods", 21min) == 0);
  CHECK(run.last("workloads.web.readyPods") == 1);
}

TEST_CASE("whatever else happens, a rollout ends, and the group comes to its desired capacity") {
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    Random random(seed);
    const std::vector<std::string> others{
        "interrupt, nodeGroup: a, count: 2", "lose-node, nodeGroup: a",
        "zone-outage, zone: x, for: 4m",     "resize, nodeGroup: a, size: 3",
        "resize, nodeGroup: a, size: 8",     "partition, nodeGroup: a, for: 3m",
        "cordon, nodeGroup: a, for: 2m",     "scale, workload: web, replicas: 2"};
    std::string events = kRollout;
    for (int count = 0; count < 3; ++count) {
      const int64_t at = random.between(30, 900);
      events += fmt::format(", {{at: {}s, do: {}}}", at, others[random.below(others.size())]);
    }
    CAPTURE(events);
    const Simulated run(fmt::format(R"(
duration: 2h
nodeGroups:
  - {{name: a, provider: aws-asg, managed: {}, zones: [x, y], min: 2, max: 9, size: 4, node: {{cpu: 2, memory: 8Gi}},
      asg: {{maxHealthyPercentage: {}}}}}
workloads: [{{name: web, replicas: 6, requests: {{cpu: 900m}}, pdb: {{maxUnavailable: 1}}}}]
events: [{}])",
                                    seed % 2 == 0, seed % 4 == 1 ? 150 : 100, events),
                        "stock", seed);
    const Time ended = rollout_end(run).at;
    CHECK(run.last("nodeGroups.a.readyNodes") == run.last("nodeGroups.a.target"));
    CHECK(run.last("workloads.web.readyPods") == run.last("workloads.web.replicas"));
    CHECK(!is_failure(outcome_of(run)));
    const auto old_deletions =
        run.all<record::MachineDeleting>([](const auto& one) { return one.machine.value < 4; });
    REQUIRE(old_deletions.size() == 4);
    CHECK(old_deletions.back().at <= ended);
  }
}

}  // namespace
}  // namespace scalerace::asg
