// The exports come from an API server with the real controllers on made-up workloads. The public files are
// other projects', so they are read where they lie and the cases are skipped without them.
#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>

#include "models/asg/settings.h"
#include "models/autoscaler/settings.h"
#include "models/hpa/settings.h"
#include "models/mcm/settings.h"
#include "tests/import/manifests/loading.h"

namespace scalerace::testing {
namespace {

const std::string kExports = "tests/import/manifests/exports/";
const std::string kPublic = "../shared/files/public/";

doctest::skip without_public_files() { return doctest::skip(!std::filesystem::exists(kPublic)); }

Scenario shown(const Texts& names) {
  Texts paths;
  for (const std::string& name : names) paths.push_back(kPublic + name);
  return load_paths(paths, {}, true);
}

}  // namespace

TEST_CASE("an export of MCM's objects") {
  const Scenario scenario = load_paths({kExports + "gardener"});
  CHECK(bounds_of(scenario) == "worker-a-z1 4-4 at 4");
  CHECK(scenario.groups[0].provider == mcm::kProvider);
  CHECK(amounts_of(scenario.groups[0].node.allocatable) == "cpu=2 memory=8Gi pods=110");
  REQUIRE(scenario.workloads.size() == 1);
  CHECK(workload_named(scenario, "muscle").replicas == 4);
  CHECK(amounts_of(scenario.workloads[0].requests) == "cpu=1500m memory=1Gi");
}

TEST_CASE("an export of a cluster on AWS") {
  const Scenario scenario = load_paths({kExports + "aws"});
  CHECK(bounds_of(scenario) == "a 1-6 at 4");
  CHECK(scenario.groups[0].provider == asg::kProvider);
  CHECK(amounts_of(scenario.groups[0].node.allocatable) == "cpu=1930m memory=7Gi pods=110");
  CHECK(scenario.groups[0].node.taints.empty());
  CHECK(scenario.workloads.size() == 5);
  CHECK(amounts_of(workload_named(scenario, "anchor").requests) == "cpu=1 memory=1Gi");
  CHECK(workload_named(scenario, "guarded").pdb->min_available == IntOrPercent{1});
  CHECK(workload_named(scenario, "pinned").annotations ==
        Labels{{std::string(kSafeToEvictAnnotation), "false"}});
  CHECK(workload_named(scenario, "agent").kind == WorkloadKind::kDaemonSet);
}

TEST_CASE("an export of an HPA") {
  const Scenario scenario = load_paths({kExports + "hpa"});
  const WorkloadSpec& workload = workload_named(scenario, "gitops-reset");
  CHECK(workload.name_space == "demo");
  CHECK(workload.hpa->max_replicas == 20);
  CHECK(workload.hpa->metrics.at(0).utilization == 50);
  CHECK(workload.load.cpu.total == StepSeries{{0s, 180}});
}

TEST_CASE("public Shoots" * without_public_files()) {
  const Scenario pools = shown({"shoot-three-pools.yaml"});
  CHECK(bounds_of(pools) == "system-z1 1-2 at 1, sharding-z1 2-3 at 2, experiment-z1 0-1 at 0");
  CHECK(pools.groups[2].node.labels.at("dedicated-for") == "experiment");
  CHECK(pools.groups[1].node.taints ==
        std::vector<Taint>{{"dedicated-for", "sharding", TaintEffect::kNoSchedule}});
  CHECK(pools.settings.get<autoscaler::Settings>().version.minor == 33);
  CHECK(mentions(error_of_paths({kPublic + "shoot-three-pools.yaml"}), "`g1a.8d` is unknown"));

  const Scenario example = load_paths({kPublic + "shoot-example.yaml"});
  CHECK(bounds_of(example) == "cpu-worker-z1 3-5 at 3");
  CHECK(example.settings.get<autoscaler::Settings>().flags.group.unneeded_time == 30min);
  CHECK(example.settings.get<hpa::Settings>().flags.sync_period == 30s);

  const std::string error = error_of_paths({kPublic + "shoot-ha-guide-excerpt.yaml"});
  for (const char* part :
       {"`kubelet` (line 13)", "`name` (line 44)", "`zones` (line 50)", "`kubelet` (line 53)"}) {
    CHECK_MESSAGE(mentions(error, part), error);
  }
}

TEST_CASE("public MCM objects" * without_public_files()) {
  const Scenario scenario = shown({"machine-deployment.yaml", "machine-class.yaml"});
  CHECK(bounds_of(scenario) == "test-machine-deployment 3-3 at 3");
  CHECK(scenario.groups[0].machine_type == "t2.large");
  CHECK(scenario.groups[0].max_surge == IntOrPercent{0});
  CHECK(scenario.groups[0].max_unavailable == IntOrPercent{1});
  CHECK(shown({"machine-class.yaml"}).groups.empty());
}

TEST_CASE("public autoscalers" * without_public_files()) {
  const Scenario kops = shown({"ca-deployment-priority-pdb.yaml"});
  CHECK(kops.settings.get<autoscaler::Settings>().version == Version{1, 32, 7});
  CHECK(kops.settings.get<autoscaler::Settings>().flags.cordon_before_terminating);
  CHECK(kops.workloads.empty());
  REQUIRE(kops.groups.size() == 3);
  CHECK(group_named(kops, "nodes.cas-priority-expander.example.com").priority == 0);
  CHECK(group_named(kops, "nodes-high-priority.cas-priority-expander.example.com").priority == 100);
  CHECK(group_named(kops, "nodes-low-priority.cas-priority-expander.example.com").priority == 50);

  CHECK(shown({"ca-helm-values.yaml.tpl"})
            .settings.get<autoscaler::Settings>()
            .flags.group.utilization_threshold == 0.1);
  CHECK(mentions(error_of_paths({kPublic + "ca-helm-values.yaml.tpl"}),
                 "none is listed, and `${cluster_name}` (line 6) is unrendered"));
  const std::string error = error_of_paths({kPublic + "ca-daemonset-templated.yaml"});
  CHECK(error.starts_with("ca-daemonset-templated.yaml:54: an unrendered Go template"));
  CHECK(mentions(error, "line 22"));
}

TEST_CASE("public eksctl file and nodes" * without_public_files()) {
  const Scenario eksctl = load_paths({kPublic + "eksctl-cluster.yaml"});
  CHECK(bounds_of(eksctl) == "default 3-6 at 3");
  CHECK(eksctl.groups[0].node.labels.at("workshop-default") == "yes");
  const Scenario nodes = load_paths({kPublic + "nodes.json"});
  CHECK(bounds_of(nodes) == "custom-1 2-2 at 2");
  CHECK(mentions(amounts_of(nodes.groups[0].node.allocatable), "memory=31127824Ki pods=58"));
  CHECK(nodes.groups[0].node.taints == std::vector<Taint>{{"type", "hound", TaintEffect::kNoSchedule}});
}

TEST_CASE("public workloads" * without_public_files()) {
  CHECK(
      mentions(error_of_paths({kPublic + "hpa-v1.yaml"}), "Deployment `ui` in namespace `ui`, is not given"));
  const WorkloadSpec podinfo = shown({"hpa-v2.yaml", "hpa-v2-deployment.yaml"}).workloads.at(0);
  CHECK(amounts_of(podinfo.requests) == "cpu=100m memory=64Mi");
  CHECK(podinfo.replicas == 1);
  CHECK(podinfo.local_storage);
  CHECK(podinfo.hpa->metrics.at(0).utilization == 99);
  const Scenario balanced = shown({"app-multidoc.yaml"});
  CHECK_FALSE(workload_named(balanced, "nginx-1").hpa);
  CHECK(mentions(ignored_named(balanced, "HorizontalPodAutoscaler/nginx").why, "Balancer"));
  const Scenario pods = shown({"pods.json"});
  CHECK(pods.workloads.size() == 11);
  CHECK(std::ranges::count(pods.workloads, WorkloadKind::kDaemonSet, &WorkloadSpec::kind) == 5);
  CHECK(workload_named(pods, "calico-node").priority == 2000001000);
  CHECK(workload_named(pods, "speaker").affinity.required_nodes.empty());
}

}  // namespace scalerace::testing
