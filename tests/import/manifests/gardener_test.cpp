#include <doctest/doctest.h>

#include "models/autoscaler/settings.h"
#include "models/hpa/settings.h"
#include "models/mcm/settings.h"
#include "tests/import/manifests/loading.h"

namespace scalerace::testing {
namespace {

std::string shoot(const std::string& pools, const std::string& kubernetes = "") {
  return R"(apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: prod, namespace: garden-demo}
spec:
  kubernetes: {)" +
         kubernetes + "}\n  provider:\n    workers: [" + pools + "]\n";
}

const std::string kThreeZones =
    "{name: web, minimum: 4, maximum: 10, zones: [c, a, b], machine: {type: m5.xlarge}}";

const std::string kMachineDeployment = R"(
apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineDeployment
metadata:
  name: shoot--demo--prod-web-z2
  annotations: {autoscaler.gardener.cloud/scale-down-unneeded-time: 7m}
spec:
  replicas: 3
  template: {spec: {class: {name: big}, drainTimeout: 9m}}
---
apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineClass
metadata: {name: big}
nodeTemplate: {zone: a, capacity: {cpu: 8, memory: 32Gi, gpu: 1}}
)";

}  // namespace

TEST_CASE("a pool's totals are shared out among its zones") {
  const Scenario scenario = load_texts({shoot(kThreeZones)});
  CHECK(bounds_of(scenario) == "web-z1 2-4 at 2, web-z2 1-3 at 1, web-z3 1-3 at 1");
  CHECK(scenario.groups[0].zone == "c");
  CHECK(scenario.groups[0].max_surge == IntOrPercent{1});
  CHECK(scenario.groups[1].max_surge == IntOrPercent{0});
  CHECK(scenario.groups[2].node.labels.at("worker.gardener.cloud/pool") == "web");
  CHECK(scenario.defaults == FlagDefaults::kGardener);
}

TEST_CASE("a Shoot says when a silent node turns unready") {
  const Scenario scenario =
      load_texts({shoot(kThreeZones, "kubeControllerManager: {nodeMonitorGracePeriod: 2m}")});
  CHECK(scenario.cluster.node_monitor_grace_period == 2min);
}

TEST_CASE("a Shoot's networks and its CloudProfile limit its nodes") {
  const auto load = [](const std::string& networking, const std::string& kubernetes = "",
                       const std::string& more = "") {
    return load_texts({shoot(kThreeZones, kubernetes) + "  networking: {" + networking + "}\n" + more});
  };
  const auto limit = [](const Scenario& scenario) {
    return scenario.settings.get<autoscaler::Settings>().flags.max_nodes_total;
  };
  CHECK(limit(load("type: calico")) == 0);
  CHECK(limit(load("pods: 10.0.0.0/16")) == 256);
  CHECK(limit(load("pods: 10.0.0.0/16", "kubelet: {maxPods: 129}")) == 128);
  CHECK(limit(load("pods: 10.0.0.0/16", "kubeControllerManager: {nodeCIDRMaskSize: 25}")) == 512);
  CHECK(limit(load("pods: 10.0.0.0/16, nodes: 10.1.0.0/26")) == 62);
  CHECK(limit(load("pods: '2001:db8::/56', nodes: '2001:db9::/64'")) == 256);
  CHECK(limit(load("pods: 10.0.0.0/16", "",
                   "  cloudProfileName: p\n---\n"
                   "{kind: CloudProfile, metadata: {name: p}, spec: {limits: {maxNodesTotal: 20}}}")) == 20);
  CHECK(mentions(load("pods: 10.0.0.0/21").warnings, "the pod network allows only 8 nodes"));
  CHECK_FALSE(mentions(load("pods: 10.0.0.0/20").warnings, "allows only"));
  CHECK(mentions(error_of_texts({shoot(kThreeZones) + "  networking: {pods: 10.0.0.0}"}), "a CIDR"));
}

TEST_CASE("a Shoot runs the newest fork, with Gardener's own taint beside the Shoot's") {
  const Scenario scenario = load_texts(
      {shoot(kThreeZones, "version: 1.36.2, clusterAutoscaler: {ignoreTaints: [x], statusTaints: [y, z]}")});
  const auto& settings = scenario.settings.get<autoscaler::Settings>();
  CHECK(settings.version == Version{1, 35, 1});
  CHECK(settings.flags.ignore_taints == Texts{"x", "node.gardener.cloud/critical-components-not-ready"});
  CHECK(settings.flags.status_taints == Texts{"y", "z"});
  CHECK(mentions(scenario.assumptions, "1.35.1, the newest that Gardener ships"));
}

TEST_CASE("a percentage is scaled to an uneven share") {
  const Scenario scenario =
      load_texts({shoot("{name: p, minimum: 3, maximum: 10, maxSurge: 25%, maxUnavailable: 10%, zones: [a, "
                        "b, c], machine: {type: m5.large}}")});
  CHECK(scenario.groups[0].max_surge == IntOrPercent{30, true});
  CHECK(scenario.groups[1].max_surge == IntOrPercent{23, true});
  CHECK(scenario.groups[1].max_unavailable == IntOrPercent{10, true});
}

TEST_CASE("a Shoot's control plane settings become flags") {
  const Scenario scenario =
      load_texts({shoot("{name: a, minimum: 1, maximum: 2, priority: 7, machine: {type: m5.large}, "
                        "clusterAutoscaler: {scaleDownUnneededTime: 4m},"
                        " machineControllerManager: {machineDrainTimeout: 3h, maxEvictRetries: 9,"
                        " nodeConditions: [DiskPressure]}},"
                        "{name: b, minimum: 0, maximum: 2, machine: {type: m5.large}}",
                        "version: 1.30.1, kubeScheduler: {profile: bin-packing},"
                        " clusterAutoscaler: {scanInterval: 20s, maxEmptyBulkDelete: 3, "
                        "maxGracefulTerminationSeconds: 60, startupTaints: [x, y], verbosity: 2},"
                        " kubeControllerManager: {horizontalPodAutoscaler: {tolerance: 0.2}}")});
  const autoscaler::Flags& flags = scenario.settings.get<autoscaler::Settings>().flags;
  CHECK(scenario.settings.get<hpa::Settings>().version == Version{1, 30, 1});
  CHECK(scenario.settings.get<autoscaler::Settings>().version > Version{1, 30, 1});
  CHECK(scenario.settings.get<autoscaler::Settings>().version.minor == 30);
  CHECK(flags.scan_interval == 20s);
  CHECK(flags.max_scale_down_parallelism == 3);
  CHECK(flags.max_graceful_termination_seconds == 60);
  CHECK(flags.startup_taints == Texts{"x", "y"});
  CHECK(flags.expander == Texts{"priority", "least-waste"});
  CHECK(scenario.groups[1].priority == 0);
  CHECK(autoscaler::flags_of(scenario.groups.at(0), scenario.settings.get<autoscaler::Settings>())
            .unneeded_time == 4min);
  CHECK(autoscaler::flags_of(scenario.groups.at(1), scenario.settings.get<autoscaler::Settings>())
            .unneeded_time == 30min);
  CHECK(mcm::flags_of(scenario.groups.at(0), scenario.settings.get<mcm::Settings>()).drain_timeout == 3h);
  CHECK(scenario.settings.get<hpa::Settings>().flags.tolerance == 0.2);
  CHECK(scenario.settings.get<hpa::Settings>().flags.client.qps == 100);
  CHECK(scenario.settings.get<hpa::Settings>().flags.client.burst == 200);
  CHECK(scenario.cluster.profile == cluster::SchedulerProfile::kBinPacking);
  CHECK(mcm::flags_of(scenario.groups.at(0), scenario.settings.get<mcm::Settings>()).max_evict_retries == 9);
  CHECK(ignored_named(scenario, "nodeGroups.a-z1.flags.node-conditions").where.line == 7);
}

TEST_CASE("a CloudProfile gives the size, and a pool's kubelet replaces the Shoot's whole") {
  const Scenario scenario = load_texts(
      {shoot("{name: a, minimum: 1, maximum: 2, machine: {type: own}},"
             "{name: b, minimum: 1, maximum: 2, machine: {type: own}, kubernetes: {kubelet: {maxPods: 64}}}",
             "kubelet: {kubeReserved: {cpu: 500m}, evictionHard: {memoryAvailable: 1Gi}}"),
       "{kind: CloudProfile, spec: {machineTypes: [{name: own, cpu: '4', memory: 10Gi, gpu: '0'}]}}"});
  CHECK(amounts_of(scenario.groups[0].node.allocatable) == "cpu=3500m memory=8Gi pods=110");
  CHECK(amounts_of(scenario.groups[1].node.allocatable) == "cpu=3920m memory=9116Mi pods=64");
}

TEST_CASE("an unknown machine type is refused with a --set that fixes it") {
  const std::string file = shoot("{name: a, minimum: 1, maximum: 2, machine: {type: own}}");
  const std::string error = error_of_texts({file});
  CHECK(error.starts_with("1.yaml:7: the size of machine type `own` is unknown"));
  CHECK(mentions(error, "--set nodeGroups.a-z1.node.cpu=4 --set nodeGroups.a-z1.node.memory=16Gi"));
  CHECK(error_of_texts({file}, {"nodeGroups.a-z1.node.cpu=4", "nodeGroups.a-z1.node.memory=16Gi"}).empty());
  CHECK(error_of_texts({file}, {"nodeGroups.a-z1.min=0", "nodeGroups.a-z1.max=0"}).empty());
  CHECK(mentions(load_texts({file}, {}, true).warnings, "`own` is unknown"));
}

TEST_CASE("a Shoot of fixed pools has no autoscaler until a bound is raised") {
  const std::string file = shoot("{name: a, minimum: 2, maximum: 2, machine: {type: m5.large}}");
  CHECK_FALSE(load_texts({file}).groups[0].autoscaled);
  CHECK(load_texts({file}, {"nodeGroups.a-z1.max=3"}).groups[0].autoscaled);
}

TEST_CASE("every placeholder that is needed is named in one message") {
  const std::string error = error_of_texts(
      {shoot("{name: <pool>, minimum: 1, maximum: '${MAX}', volume: <disk>}", "kubelet: ...")});
  CHECK(mentions(error, "`...` stands for `kubelet` (line 5)"));
  CHECK(mentions(error, "`<pool>` stands for `name` (line 7)"));
  CHECK_FALSE(mentions(error, "<disk>"));
}

TEST_CASE("two Shoots are two clusters") {
  CHECK(mentions(error_of_texts({shoot(kThreeZones), "{kind: Shoot, metadata: {name: zoo}}"}),
                 "a second cluster"));
}

TEST_CASE("a MachineDeployment without bounds keeps its size") {
  const Scenario scenario = load_texts({kMachineDeployment});
  CHECK(bounds_of(scenario) == "shoot--demo--prod-web-z2 3-3 at 3");
  CHECK(amounts_of(scenario.groups[0].node.allocatable) ==
        "cpu=7920m memory=31644Mi nvidia.com/gpu=1 pods=110");
  CHECK(scenario.groups[0].zone == "a");
  CHECK(autoscaler::flags_of(scenario.groups.at(0), scenario.settings.get<autoscaler::Settings>())
            .unneeded_time == 7min);
  CHECK(mcm::flags_of(scenario.groups.at(0), scenario.settings.get<mcm::Settings>()).drain_timeout == 9min);
  CHECK(mentions(scenario.assumptions, "keeps its size"));
  CHECK(bounds_of(load_texts({kMachineDeployment}, {"nodeGroups.0.max=9"})) ==
        "shoot--demo--prod-web-z2 0-9 at 3");
}

TEST_CASE("a Shoot, its MachineDeployments and its nodes are the same groups, in any order") {
  const std::string nodes = node("n1", "worker.gardener.cloud/pool: web, topology.kubernetes.io/zone: b") +
                            node("n2", "worker.gardener.cloud/pool: web, topology.kubernetes.io/zone: b");
  for (const Texts& files : {Texts{shoot(kThreeZones), kMachineDeployment, nodes},
                             Texts{nodes, kMachineDeployment, shoot(kThreeZones)}}) {
    const Scenario scenario = load_texts(files);
    CHECK(bounds_of(scenario) == "web-z1 2-4 at 2, web-z2 1-3 at 3, web-z3 1-3 at 2");
    CHECK(amounts_of(scenario.groups[2].node.allocatable) == "cpu=4 memory=16Gi pods=110");
  }
}

TEST_CASE("a group without nodes is like its pool's other zones, or like other nodes of an unknown type") {
  const Scenario scenario =
      load_texts({shoot("{name: a, minimum: 1, maximum: 4, zones: [x, y], machine: {type: own}}, {name: b, "
                        "minimum: 0, maximum: 1, machine: {type: own}}"),
                  node("n",
                       "worker.gardener.cloud/pool: a, topology.kubernetes.io/zone: x, topology.gke.io/zone: "
                       "x, disk: ssd")});
  for (const NodeGroupSpec& group : scenario.groups)
    CHECK(amounts_of(group.node.allocatable) == "cpu=4 memory=16Gi pods=110");
  CHECK(scenario.groups[1].node.labels.contains("disk"));
  CHECK_FALSE(scenario.groups[1].node.labels.contains("topology.gke.io/zone"));
  CHECK_FALSE(scenario.groups[2].node.labels.contains("disk"));
}

TEST_CASE("another machine type replaces what the nodes measured") {
  const Texts files{shoot(kThreeZones),
                    node("n1", "worker.gardener.cloud/pool: web, topology.kubernetes.io/zone: c")};
  const Scenario scenario = load_texts(files, {"nodeGroups.web-z1.machineType=m5.large"});
  CHECK(amounts_of(scenario.groups[0].node.allocatable) == "cpu=1920m memory=7068Mi pods=110");
}

TEST_CASE("groups without a size start with enough nodes for the pods") {
  const std::string pools =
      "{name: a, minimum: 0, maximum: 20, zones: [x, y], machine: {type: m5.xlarge}},"
      "{name: gpu, minimum: 0, maximum: 9, machine: {type: m5.large}, taints: [{key: gpu, effect: "
      "NoSchedule}]}";
  const auto sizes = [&](const std::string& workloads) {
    return bounds_of(load_texts({shoot(pools), workloads}));
  };
  CHECK(sizes(deployment("web", 10, "1", "nodeSelector: {kubernetes.io/os: linux}")) ==
        "a-z1 0-10 at 2, a-z2 0-10 at 2, gpu-z1 0-9 at 0");
  CHECK(sizes(deployment("web", 500, "1")) == "a-z1 0-10 at 10, a-z2 0-10 at 10, gpu-z1 0-9 at 0");
  CHECK(sizes(deployment(
            "apart", 3, "10m",
            "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
            "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: apart}}}]}}")) ==
        "a-z1 0-10 at 2, a-z2 0-10 at 1, gpu-z1 0-9 at 0");
  CHECK(mentions(load_texts({shoot(pools), deployment("huge", 1, "8")}).warnings,
                 "huge: the pods stay pending"));
}

}  // namespace scalerace::testing
