#include <doctest/doctest.h>

#include <map>

#include "tests/support/simulated.h"

namespace scalerace {
namespace {

using testing::Simulated;
using Values = std::vector<int64_t>;

Simulated on_fixed_nodes(int nodes, const std::string& rest) {
  return Simulated("duration: 20m\nnodeGroups: [{name: pool, autoscaled: false, max: 9, size: " +
                   std::to_string(nodes) + ", node: {cpu: 4, memory: 16Gi}}]\n" + rest);
}

size_t nodes_in_use(const Simulated& run) {
  std::map<MachineId, int> pods;
  for (const Record& record : run.all<record::PodChanged>([](const auto& pod) { return pod.bound; }))
    ++pods[record.as<record::PodChanged>()->machine];
  return pods.size();
}

TEST_CASE("the balanced profile spreads pods, and bin-packing gathers them") {
  const std::string workloads = "workloads: [{name: app, copies: 3, requests: {cpu: 1, memory: 1Gi}}]\n";
  CHECK(nodes_in_use(on_fixed_nodes(3, workloads)) == 3);
  CHECK(nodes_in_use(on_fixed_nodes(3, workloads + "scheduler: {profile: bin-packing}")) == 1);
}

TEST_CASE("a DaemonSet's pod waits for a startup taint that it does not tolerate") {
  const Simulated run(R"(
duration: 5m
nodeGroups:
  - {name: pool, provider: aws-asg, autoscaled: false, max: 1, createTime: 0s, bootTime: 10s, readyTime: 0s, startupTime: 1m,
     node: {cpu: 4, memory: 16Gi, startupTaints: ["network=down:NoSchedule"]}}
workloads:
  - {name: network, kind: DaemonSet, tolerations: [{operator: Exists}], startTime: 1s}
  - {name: logs, kind: DaemonSet, startTime: 1s}
events: [{at: 0s, do: resize, nodeGroup: pool, size: 1}]
)");
  CHECK(run.series("workloads.network.readyPods").back() == Step{11s, 1});
  CHECK(run.series("workloads.logs.readyPods").back() == Step{71s, 1});
}

TEST_CASE("taints, selectors, affinity and extended resources decide which group grows") {
  const Simulated run(R"(
duration: 10m
nodeGroups:
  - {name: plain, max: 5, node: {cpu: 4, memory: 16Gi}}
  - {name: tainted, max: 5, node: {cpu: 4, memory: 16Gi, labels: {team: a}, taints: [{key: team, effect: NoSchedule}]}}
  - {name: gpu, max: 5, node: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1, labels: {size: "9"}}}
workloads:
  - {name: barred, nodeSelector: {team: a}, requests: {cpu: 1}}
  - {name: allowed, nodeSelector: {team: a}, tolerations: [{key: team, operator: Exists}], requests: {cpu: 1}}
  - name: train
    replicas: 2
    requests: {nvidia.com/gpu: 1}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: size, operator: Gt, values: ["8"]}]}])");
  CHECK(run.last("nodeGroups.plain.target") == 0);
  CHECK(run.last("nodeGroups.tainted.target") == 1);
  CHECK(run.last("nodeGroups.gpu.target") == 2);
  CHECK(run.last("workloads.barred.pendingPods") == 1);
  CHECK(run.last("workloads.train.readyPods") == 2);
}

TEST_CASE("hostname anti-affinity gives one node for each pod, and keeps them") {
  const Simulated run(R"(
duration: 40m
nodeGroups: [{name: pool, min: 1, max: 9, node: {cpu: 4, memory: 16Gi}}]
workloads:
  - name: web
    replicas: 4
    requests: {cpu: 100m}
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}})");
  CHECK(run.values("nodeGroups.pool.target") == Values{1, 4});
  CHECK(run.last("workloads.web.readyPods") == 4);
}

TEST_CASE("a zone spread holds pods back for a full zone, and the autoscaler grows that zone") {
  const auto spread_with = [](const std::string& max) {
    return Simulated(R"(
duration: 10m
nodeGroups:
  - {name: a, zone: a, min: 1, max: 1, node: {cpu: 16, memory: 16Gi}}
  - {name: b, zone: b, min: 1, max: )" +
                     max + R"(, node: {cpu: 2, memory: 16Gi}}
workloads:
  - name: web
    replicas: 8
    requests: {cpu: 1}
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}])");
  };
  CHECK(spread_with("1").last("workloads.web.readyPods") == 5);
  CHECK(spread_with("5").last("workloads.web.readyPods") == 8);
  CHECK(spread_with("5").last("nodeGroups.b.target") == 2);
}

TEST_CASE("a pod preempts no more lower-priority pods than it needs") {
  const Simulated run = on_fixed_nodes(1, R"(
workloads:
  - {name: filler, replicas: 4, priority: -1, requests: {cpu: 1}, stopTime: 20s}
  - {name: urgent, replicas: 0, priority: 10, requests: {cpu: 2}}
events: [{at: 1m, do: scale, workload: urgent, replicas: 1}])");
  CHECK(run.at("workloads.urgent.pendingPods", 79s) == 1);
  CHECK(run.at("workloads.urgent.pendingPods", 81s) == 0);
  CHECK(run.last("workloads.filler.readyPods") == 2);
}

TEST_CASE("a rollout replaces every pod within its limits") {
  for (const std::string kind : {"Deployment", "StatefulSet"}) {
    const Simulated run = on_fixed_nodes(
        3, "workloads: [{name: web, kind: " + kind + R"(, replicas: 8, requests: {cpu: 1}, readyTime: 10s}]
events: [{at: 1m, do: rollout, workload: web, maxSurge: 2, maxUnavailable: 1}])");
    CHECK(std::ranges::min(run.values("workloads.web.readyPods")) == 7);
    CHECK(std::ranges::max(run.values("workloads.web.readyPods")) <= 10);
    CHECK(run.metric(Metric::kPodsCreated) == 8);
    CHECK(run.all<record::RolloutEnded>().size() == 1);
  }
}

TEST_CASE("a StatefulSet starts one pod at a time, and a Job's pods end") {
  const Simulated run = on_fixed_nodes(2, R"(
workloads:
  - {name: db, kind: StatefulSet, replicas: 0, requests: {cpu: 1}, startTime: 30s}
  - {name: batch, kind: Job, replicas: 2, requests: {cpu: 1}, runTime: 5m}
events: [{at: 0s, do: scale, workload: db, replicas: 3}])");
  CHECK(run.at("workloads.db.readyPods", 70s) == 2);
  CHECK(run.at("workloads.batch.readyPods", 299s) == 2);
  CHECK(run.last("workloads.batch.readyPods") == 0);
}

TEST_CASE("a silent node turns unready, loses its pods, and is replaced after the health timeout") {
  const Simulated run = on_fixed_nodes(2, R"(
workloads:
  - {name: web, replicas: 2, requests: {cpu: 3}}
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m}}
events: [{at: 1m, do: partition, nodeGroup: pool}])");
  CHECK(run.series("nodeGroups.pool.readyNodes").at(1) == Step{110s, 1});
  CHECK(run.at("workloads.web.pendingPods", 414s) == 0);
  CHECK(run.at("workloads.web.pendingPods", 416s) == 1);
  CHECK(run.all<record::MachineDeleting>().at(0).at > 710s);
  CHECK(run.last("workloads.web.readyPods") == 2);
  CHECK(run.last("workloads.agent.readyPods") == 2);
  CHECK(run.last("workloads.agent.replicas") == 2);
}

TEST_CASE("a rollout of a group replaces every machine, and a shared budget holds its drains") {
  const Simulated run = on_fixed_nodes(3, R"(
workloads: [{name: web, copies: 2, replicas: 3, requests: {cpu: 1}, readyTime: 10s, pdb: {name: both, maxUnavailable: 1}}]
events: [{at: 1m, do: rollout, nodeGroup: pool}])");
  CHECK(run.metric(Metric::kMachinesDeleted) == 3);
  CHECK(std::ranges::min(run.values("nodeGroups.pool.readyNodes")) == 3);
  CHECK(std::ranges::max(run.values("nodeGroups.pool.readyNodes")) == 4);
  CHECK(run.all<record::RolloutEnded>().size() == 1);
  for (Time time{}; time < 20min; time += 1s) {
    REQUIRE(run.at("workloads.web-1.readyPods", time) + run.at("workloads.web-2.readyPods", time) >= 5);
  }
}

}  // namespace
}  // namespace scalerace
