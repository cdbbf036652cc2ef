#include <doctest/doctest.h>

#include "models/autoscaler/decisions.h"
#include "tests/support/simulated.h"

namespace scalerace {
namespace {

using testing::Simulated;

// Two nodes: one is busy, and the other's only pod has these fields.
int64_t size_after_scale_down(const std::string& fields, const std::string& flags = "") {
  const Simulated run("duration: 30m\nautoscaler: {flags: {" + flags + R"(}}
nodeGroups: [{name: pool, min: 1, max: 2, size: 2, node: {cpu: 4, memory: 16Gi}}]
workloads:
  - {name: anchor, requests: {cpu: 2500m}}
  - {name: light, requests: {cpu: 500m}, )" +
                      fields + "}");
  return run.last("nodeGroups.pool.target");
}

std::string group_grown_by(const std::string& flags) {
  const Simulated run("duration: 1m\nautoscaler: {flags: {" + flags + R"(}}
nodeGroups:
  - {name: snug, max: 9, node: {cpu: 2100m, memory: 2Gi}, pricePerHour: 5}
  - {name: large, max: 9, node: {cpu: 32, memory: 64Gi}, pricePerHour: 9}
  - {name: favoured, max: 9, priority: 1, node: {cpu: 3, memory: 8Gi}, pricePerHour: 5}
  - {name: cheap, max: 9, node: {cpu: 3, memory: 8Gi}, pricePerHour: 1}
workloads: [{name: web, replicas: 4, requests: {cpu: 2, memory: 2Gi}}])");
  for (std::string name : {"snug", "large", "favoured", "cheap"}) {
    if (run.last("nodeGroups." + name + ".target") > 0) return name;
  }
  return "none";
}

TEST_CASE("the drain rules") {
  const std::string safe = "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}";
  CHECK(size_after_scale_down("replicas: 1") == 1);
  CHECK(size_after_scale_down("kind: Pod") == 2);
  CHECK(size_after_scale_down("kind: Pod, " + safe) == 1);
  CHECK(size_after_scale_down("localStorage: true") == 2);
  CHECK(size_after_scale_down("localStorage: true", "skip-nodes-with-local-storage: false") == 1);
  CHECK(size_after_scale_down("pdb: {minAvailable: 1}") == 2);
  CHECK(size_after_scale_down("localStorage: true, priority: -20") == 1);
  CHECK(size_after_scale_down("replicas: 1", "scale-down-utilization-threshold: 0.1") == 2);
  CHECK(size_after_scale_down("replicas: 1", "scale-down-enabled: false") == 2);
}

TEST_CASE("the expanders") {
  CHECK(group_grown_by("expander: least-waste") == "snug");
  CHECK(group_grown_by("expander: least-nodes") == "large");
  CHECK(group_grown_by("expander: priority") == "favoured");
  CHECK(group_grown_by("expander: price") == "cheap");
  CHECK(group_grown_by("expander: 'most-pods,least-nodes'") == "large");
  CHECK(group_grown_by("new-pod-scale-up-delay: 5m") == "none");
}

TEST_CASE("balancing shares a scale-up among zones, within the cluster's limit") {
  const Simulated run(R"(
duration: 10m
autoscaler: {flags: {balance-similar-node-groups: true, max-nodes-total: 6}}
nodeGroups:
  - {name: a, zone: a, max: 9, node: {cpu: 2, memory: 8Gi}}
  - {name: b, zone: b, max: 9, node: {cpu: 2, memory: 8Gi}}
workloads: [{name: web, replicas: 8, requests: {cpu: 1500m}}])");
  CHECK(run.values("nodeGroups.a.target") == std::vector<int64_t>{0, 3});
  CHECK(run.values("nodeGroups.b.target") == std::vector<int64_t>{0, 3});
}

TEST_CASE("a group is raised to its minimum only if the flag says so") {
  const auto with = [](const std::string& enforced) {
    return Simulated("duration: 2m\nautoscaler: {flags: {enforce-node-group-min-size: " + enforced + R"(}}
nodeGroups: [{name: pool, min: 2, max: 5, node: {cpu: 2, memory: 8Gi}}]
events: [{at: 5s, do: resize, nodeGroup: pool, size: 1}])")
        .last("nodeGroups.pool.target");
  };
  CHECK(with("true") == 2);
  CHECK(with("false") == 1);
}

TEST_CASE("in 1.36, nodes that it is deleting do not fulfil the autoscaler's next scale-up") {
  const Simulated run(R"(
duration: 6m
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 1m}}
nodeGroups: [{name: pool, min: 1, max: 10, size: 2, node: {cpu: 2, memory: 8Gi}, deleteTime: 2m}]
workloads: [{name: web, replicas: 1, requests: {cpu: 1500m}}]
events: [{at: 2m, do: scale, workload: web, replicas: 2}])");
  CHECK(run.values("nodeGroups.pool.target") == std::vector<int64_t>{2, 1, 2});
}

TEST_CASE("too many unready nodes stop the loop") {
  const Simulated run(R"(
duration: 9m
nodeGroups: [{name: pool, min: 0, max: 20, size: 6, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 6, requests: {cpu: 2}}]
events: [{at: 5s, do: partition, nodeGroup: pool, count: 4}])");
  CHECK(run.all<autoscaler::LoopEnded>().back().as<autoscaler::LoopEnded>()->exit ==
        autoscaler::LoopExit::kClusterUnhealthy);
  CHECK(run.last("nodeGroups.pool.target") == 6);
}

}  // namespace
}  // namespace scalerace
