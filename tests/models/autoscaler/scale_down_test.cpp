#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/autoscaler/decisions.h"
#include "tests/support/simulated.h"

namespace scalerace {
namespace {

using testing::Simulated;

const std::string kSafePod = "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}";

Simulated run_release(const std::string& version, const std::string& flags, const std::string& rest,
                      uint64_t seed = 1) {
  return Simulated(
      fmt::format("autoscaler: {{version: {}, firstLoop: 0s, flags: {{{}}}}}\n{}", version, flags, rest),
      "stock", seed);
}

// Two nodes: one is busy, and the other's only pod has these fields.
std::string light_node(const std::string& fields) {
  return R"(duration: 30m
nodeGroups: [{name: pool, provider: aws-asg, min: 1, max: 2, size: 2, node: {cpu: 4, memory: 16Gi}}]
workloads:
  - {name: anchor, requests: {cpu: 2500m}}
  - {name: light, requests: {cpu: 500m}, )" +
         fields + "}\n";
}

std::string empty_nodes(int count, const std::string& duration = "12m") {
  return fmt::format(
      "duration: {}\nnodeGroups: [{{name: pool, provider: aws-asg, max: 50, size: {}, node: {{cpu: 4, "
      "memory: 16Gi}}}}]\n",
      duration, count);
}

int64_t pool_size(const Simulated& run) { return run.last("nodeGroups.pool.target"); }

std::vector<Record> drains_of(const Simulated& run) { return run.all<record::ScaleDownStarted>(); }

std::vector<Record> node_changes(const Simulated& run, NodeChange change) {
  return run.all<record::NodeChanged>([&](const record::NodeChanged& one) { return one.change == change; });
}

TEST_CASE("a custom controller's pod keeps its node, unless it is safe to evict or the flag is off") {
  const std::string off = "skip-nodes-with-custom-controller-pods: false";
  CHECK(pool_size(run_release("1.36.1", "", light_node("customController: true"))) == 2);
  CHECK(pool_size(run_release("1.26.2", "", light_node("customController: true"))) == 2);
  CHECK(pool_size(run_release("1.36.1", "", light_node("customController: true, " + kSafePod))) == 1);
  CHECK(pool_size(run_release("1.36.1", off, light_node("customController: true"))) == 1);
  CHECK(pool_size(run_release("1.36.1", off, light_node("kind: Pod"))) == 2);
}

TEST_CASE("min-replica-count holds even a Deployment's pod that is safe to evict") {
  const std::string flag = "min-replica-count: 2";
  CHECK(pool_size(run_release("1.36.1", flag, light_node(kSafePod))) == 2);
  CHECK(pool_size(run_release("1.36.1", flag, light_node("replicas: 2"))) == 1);
  CHECK(pool_size(run_release("1.36.1", flag, light_node("kind: StatefulSet"))) == 1);
  CHECK(pool_size(run_release("1.36.1", flag + ", skip-nodes-with-custom-controller-pods: false",
                              light_node("replicas: 1"))) == 1);
}

TEST_CASE("before 1.29 a budget holds a pod that is safe to evict, and later its drain fails") {
  const std::string scenario = light_node("pdb: {minAvailable: 1}, " + kSafePod);
  CHECK(drains_of(run_release("1.28.7", "", scenario)).empty());
  const Simulated later = run_release("1.29.0", "", scenario);
  CHECK_FALSE(drains_of(later).empty());
  CHECK(pool_size(later) == 2);
}

TEST_CASE("a kube-system pod keeps its node until it is older than the timeout") {
  const std::string scenario = light_node("namespace: kube-system, replicas: 0") +
                               "events: [{at: 0s, do: scale, workload: light, replicas: 2}]\n";
  const std::string flags = "scale-down-unneeded-time: 2m, max-bulk-soft-taint-count: 0";
  const Simulated run =
      run_release("1.36.1", flags + ", blocking-system-pod-distruption-timeout: 14m", scenario);
  CHECK(run.at("nodeGroups.pool.target", 15min) == 2);
  CHECK(pool_size(run) == 1);
  CHECK(pool_size(run_release("1.36.1", flags, scenario)) == 2);
}

TEST_CASE("from 1.36 a pod that is evicted only on completion finishes, and its node goes at once") {
  const std::string scenario = light_node(
      "kind: Job, runTime: 20m, annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "
      "on-completion}");
  const Simulated run = run_release("1.36.1", "", scenario);
  CHECK(run.metric(Metric::kEvictions) == 0);
  CHECK(run.at("nodeGroups.pool.target", 20min) == 2);
  CHECK(run.at("nodeGroups.pool.target", 21min) == 1);
  CHECK(run_release("1.35.1", "", scenario).metric(Metric::kEvictions) == 1);
}

TEST_CASE("an unreachable node becomes unneeded once its pods are long terminating, if the flag allows") {
  const std::string scenario = R"(duration: 12m
mcm: {machineControllerFlags: {machine-health-timeout: 2h}}
nodeGroups:
  - {name: pool, min: 0, max: 1, size: 1, node: {cpu: 4, memory: 16Gi}}
  - {name: other, min: 2, max: 2, size: 2, node: {cpu: 1, memory: 4Gi}}
workloads: [{name: web, requests: {cpu: 3}}]
events: [{at: 0s, do: partition, nodeGroup: pool}])";
  const auto unneeded = [&](const std::string& flags) {
    return run_release("1.30.1", flags, scenario)
        .all<autoscaler::NodeJudged>([](const autoscaler::NodeJudged& one) {
          return one.verdict == autoscaler::NodeVerdict::kUnneeded;
        });
  };
  // The pod is evicted at 355 s, and is long terminating 90 s later.
  const std::vector<Record> found = unneeded("");
  REQUIRE(found.size() == 1);
  CHECK(found.front().at > 445s);
  CHECK(found.front().at < 460s);
  CHECK(unneeded("scale-down-unready-enabled: false").empty());
}

TEST_CASE("soft taints stand still in a cooldown, until the fix") {
  const std::string scenario = empty_nodes(1, "5m");
  const std::string cooling = "scale-down-delay-after-add: 2h";
  for (const char* version : {"1.28.7", "1.30.4", "1.31.2", "1.32.1"})
    CHECK(node_changes(run_release(version, cooling, scenario), NodeChange::kSoftTainted).empty());
  for (const char* version : {"1.30.5", "1.31.3", "1.32.2", "1.36.1"})
    CHECK(node_changes(run_release(version, cooling, scenario), NodeChange::kSoftTainted).size() == 1);
}

TEST_CASE("a delay of more than an hour holds scale-down back after the start") {
  const Simulated run = run_release("1.36.1", "scale-down-delay-after-add: 90m", empty_nodes(1, "40m"));
  CHECK(run.at("nodeGroups.pool.target", 29min) == 1);
  CHECK(run.at("nodeGroups.pool.target", 31min) == 0);
}

TEST_CASE("from 1.33 two immediate loops follow a productive one") {
  const auto immediate_loops = [](const std::string& version) {
    const Simulated run = run_release(version, "frequent-loops-enabled: true", empty_nodes(1));
    const Time started = drains_of(run).at(0).at;
    return std::ranges::count_if(run.all<autoscaler::LoopStarted>(), [&](const Record& loop) {
      return loop.at > started && loop.at < started + 5s;
    });
  };
  CHECK(immediate_loops("1.32.7") == 1);
  CHECK(immediate_loops("1.33.0") == 2);
}

TEST_CASE("a pod that reaches the cache over 10 s late does not end the pause between loops") {
  const auto scale_up_after = [](const std::string& stale_for) {
    const Simulated run(R"(
duration: 2m
autoscaler: {version: 1.36.1, firstLoop: 0s, flags: {scan-interval: 1m}}
nodeGroups: [{name: a, provider: aws-asg, min: 1, max: 2, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, requests: {cpu: 1500m}}]
events:
  - {at: 5s, do: scale, workload: web, replicas: 2}
  - {at: 4s, do: stale-watch, client: autoscaler, resource: pods, for: )" +
                        stale_for + "}");
    return run.series("nodeGroups.a.target").back().at;
  };
  CHECK(scale_up_after("8s") < 13s);
  CHECK(scale_up_after("15s") > 1min);
}

TEST_CASE("from 1.32 five nodes are tainted at a time") {
  const auto tainting_time = [](const std::string& version) {
    const Simulated run =
        run_release(version, "kube-client-qps: -1", empty_nodes(10, "15m") + "api: {latency: 1s}");
    const std::vector<Record> taints = node_changes(run, NodeChange::kTainted);
    REQUIRE(taints.size() == 10);
    return taints.back().at - taints.front().at;
  };
  CHECK(tainting_time("1.31.5") == 9s);
  CHECK(tainting_time("1.32.0") == 1s);
}

TEST_CASE("from 1.35 an unneeded time of 0 needs no second loop") {
  const std::string flag = "scale-down-unneeded-time: 0s";
  CHECK(drains_of(run_release("1.35.0", flag, empty_nodes(1))).at(0).at < 1s);
  CHECK(drains_of(run_release("1.34.3", flag, empty_nodes(1))).at(0).at > 10s);
}

TEST_CASE("one group takes the whole budget of deletions before the next gets any") {
  const Simulated run = run_release("1.36.1", "", R"(duration: 12m
nodeGroups:
  - {name: a, provider: aws-asg, max: 10, size: 10, node: {cpu: 4, memory: 16Gi}}
  - {name: b, provider: aws-asg, max: 10, size: 10, node: {cpu: 4, memory: 16Gi}})");
  const std::vector<Record> started = drains_of(run);
  REQUIRE(started.size() == 20);
  std::set<GroupId> groups;
  for (size_t index = 0; index < 10; ++index)
    groups.insert(started[index].as<record::ScaleDownStarted>()->group);
  CHECK(groups.size() == 1);
}

TEST_CASE("the seed decides which of two equal nodes is drained") {
  std::set<MachineId> drained;
  for (uint64_t seed = 1; seed <= 10; ++seed) {
    const Simulated run = run_release(
        "1.36.1", "", empty_nodes(2) + "workloads: [{name: web, replicas: 2, requests: {cpu: 1}}]", seed);
    REQUIRE(drains_of(run).size() == 1);
    drained.insert(drains_of(run).front().as<record::ScaleDownStarted>()->machine);
  }
  CHECK(drained.size() == 2);
}

TEST_CASE("simultaneous evictions under one budget conflict, and land half a second apart") {
  const auto gap = [](const std::string& fields) {
    const Simulated run = run_release(
        "1.36.1", "",
        empty_nodes(2) + "workloads: [{name: web, replicas: 4, requests: {cpu: 500m}, " + fields + "}]");
    const std::vector<Record> evicted = run.all<record::PodChanged>(
        [](const record::PodChanged& one) { return one.change == PodChange::kTerminating; });
    REQUIRE(evicted.size() == 2);
    return evicted.back().at - evicted.front().at;
  };
  CHECK(gap("pdb: {maxUnavailable: 2}") > 450ms);
  CHECK(gap("pdb: {maxUnavailable: 2}") < 600ms);
  CHECK(gap("priority: 0") < 50ms);
}

TEST_CASE("without named zones too, a new pod prefers an idle node to a busy one with fewer of its kind") {
  const Simulated run = run_release("1.36.1", "", R"(duration: 1m
nodeGroups: [{name: pool, provider: aws-asg, min: 5, max: 5, size: 5, node: {cpu: 2, memory: 7Gi}}]
workloads:
  - {name: anchor, requests: {cpu: 1100m, memory: 1Gi}}
  - {name: web, replicas: 4, requests: {cpu: 100m, memory: 256Mi}}
events: [{at: 5s, do: scale, workload: web, replicas: 5}])");
  const auto first_node = [&](PodChange change) {
    const std::vector<Record> found =
        run.all<record::PodChanged>([&](const record::PodChanged& one) { return one.change == change; });
    return found.at(0).as<record::PodChanged>()->machine;
  };
  CHECK(first_node(PodChange::kBound) != first_node(PodChange::kSettled));
}

TEST_CASE("a StatefulSet's pod returns to a cordoned node only if it tolerates the cordon too") {
  const auto size_with = [](const std::string& toleration) {
    return pool_size(
        run_release("1.36.1", "", light_node("kind: StatefulSet, tolerations: [" + toleration + "]")));
  };
  CHECK(size_with("{key: ToBeDeletedByClusterAutoscaler, operator: Exists}") == 1);
  CHECK(size_with("{operator: Exists}") == 2);
}

TEST_CASE("a GPU node is judged by its GPUs, even if no pod wants one, unless its provider reports none") {
  const auto size_with = [](const std::string& provider) {
    return pool_size(run_release("1.30.1", "",
                                 R"(duration: 20m
workloads: [{name: web, requests: {cpu: 3}}]
nodeGroups:
  - {name: spare, min: 1, max: 1, size: 1, node: {cpu: 3, memory: 16Gi}}
  - {name: pool, max: 1, size: 1, node: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}, provider: )" +
                                     provider + "}"));
  };
  CHECK(size_with("aws-asg") == 0);
  CHECK(size_with("mcm") == 1);
}

TEST_CASE("the force-delete flags take an MCM group below its minimum, but not an ASG") {
  const auto size_with = [](const std::string& provider, const std::string& fault, const std::string& flag) {
    return pool_size(run_release("1.35.1", "max-node-provision-time: 3m, " + flag,
                                 fmt::format(R"(duration: 10m
nodeGroups: [{{name: pool, provider: {}, min: 2, max: 5, size: 1, node: {{cpu: 4, memory: 16Gi}}}}]
workloads: [{{name: web, requests: {{cpu: 3}}}}]
events:
  - {{at: 0s, do: cloud-fault, nodeGroup: pool, mode: {}}}
  - {{at: 5s, do: resize, nodeGroup: pool, size: 2}})",
                                             provider, fault)));
  };
  CHECK(size_with("mcm", "never-joins", "force-delete-unregistered-nodes: false") == 2);
  CHECK(size_with("mcm", "never-joins", "force-delete-unregistered-nodes: true") == 1);
  CHECK(size_with("aws-asg", "never-joins", "force-delete-unregistered-nodes: true") == 2);
  CHECK(size_with("mcm", "out-of-capacity", "force-delete-failed-nodes: false") == 2);
  CHECK(size_with("mcm", "out-of-capacity", "force-delete-failed-nodes: true") == 1);
}

TEST_CASE("a restart resets the unneeded timers, despite node-deletion-candidate-ttl") {
  const Simulated run =
      run_release("1.36.1", "node-deletion-candidate-ttl: 1h",
                  empty_nodes(1, "20m") + "events: [{at: 5m, do: restart, component: autoscaler}]");
  CHECK(drains_of(run).at(0).at > 15min);
}

}  // namespace
}  // namespace scalerace
