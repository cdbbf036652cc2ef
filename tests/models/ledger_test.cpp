#include <doctest/doctest.h>

#include "tests/support/simulated.h"

// Corners in which intent-ledger must still count right.
namespace scalerace {
namespace {

using testing::Simulated;

TEST_CASE("the ledger does not wait for a failed machine that the minimum keeps") {
  const Simulated run(R"(
duration: 40m
nodeGroups:
  - {name: a, min: 2, max: 2, node: {cpu: 2, memory: 8Gi}}
  - {name: b, min: 0, max: 5, node: {cpu: 2, memory: 8Gi}}
workloads: [{name: web, replicas: 2, requests: {cpu: 1500m}}]
events:
  - {at: 10s, do: cloud-fault, nodeGroup: a, mode: out-of-capacity}
  - {at: 15s, do: lose-node, nodeGroup: a, count: 1}
  - {at: 30m, do: scale, workload: web, replicas: 3})",
                      "intent-ledger");
  CHECK(run.last("workloads.web.readyPods") == 3);
}

TEST_CASE("a rollout's surge machine does not hide an upcoming node from the ledger") {
  const Simulated run(R"(
duration: 25m
nodeGroups: [{name: a, min: 1, max: 10, size: 2, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 2, requests: {cpu: 1500m}}]
events:
  - {at: 5s, do: cloud-fault, nodeGroup: a, mode: never-joins, for: 1m}
  - {at: 10s, do: rollout, nodeGroup: a}
  - {at: 17m, do: scale, workload: web, replicas: 3})",
                      "intent-ledger");
  CHECK(run.values("nodeGroups.a.target") == std::vector<int64_t>{2, 3});
}

TEST_CASE("an ASG's terminating instance does not hide an upcoming node from the ledger") {
  const std::string scenario = R"(
duration: 6m
autoscaler: {version: 1.30.7, flags: {scale-down-unneeded-time: 30s}}
nodeGroups: [{name: a, provider: aws-asg, min: 1, max: 10, size: 2, node: {cpu: 2, memory: 8Gi}, deleteTime: 2m}]
workloads: [{name: web, replicas: 1, requests: {cpu: 1500m}}]
events: [{at: 70s, do: scale, workload: web, replicas: 2}])";
  CHECK(Simulated(scenario).result().judgement.violates(CheckKind::kOverprovisioning));
  CHECK(Simulated(scenario, "intent-ledger").values("nodeGroups.a.target") == std::vector<int64_t>{2, 1, 2});
}

TEST_CASE("a key that MCM dropped after its retries comes again") {
  const Simulated run(R"(
duration: 20m
nodeGroups: [{name: a, autoscaled: false, max: 10, size: 2, node: {cpu: 2, memory: 8Gi}}]
events:
  - {at: 10s, do: api-fault, client: mcm, resource: machinedeployments, mode: reject, for: 4m}
  - {at: 15s, do: resize, nodeGroup: a, size: 3})");
  CHECK(run.at("nodeGroups.a.readyNodes", 10min) == 2);
  CHECK(run.last("nodeGroups.a.readyNodes") == 3);
}

}  // namespace
}  // namespace scalerace
