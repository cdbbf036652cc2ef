// The exports come from an API server with the real controllers on made-up workloads. The samples have
// the shapes of files in public repositories: placeholders, templates and missing fields.
#include <doctest/doctest.h>

#include <algorithm>

#include "models/asg/settings.h"
#include "models/autoscaler/settings.h"
#include "models/hpa/settings.h"
#include "models/mcm/settings.h"
#include "tests/import/manifests/loading.h"

namespace scalerace::testing {
namespace {

const std::string kExports = "tests/import/manifests/exports/";
const std::string kSamples = "tests/import/manifests/samples/";

Scenario shown(const Texts& names) {
  Texts paths;
  for (const std::string& name : names) paths.push_back(kSamples + name);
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

TEST_CASE("Shoots as people publish them") {
  const Scenario pools = shown({"shoot-pools.yaml"});
  CHECK(bounds_of(pools) == "base-z1 1-2 at 1, batch-z1 0-3 at 0");
  CHECK(pools.groups[1].node.labels.at("team") == "batch");
  CHECK(pools.groups[1].node.taints == std::vector<Taint>{{"team", "batch", TaintEffect::kNoSchedule}});
  CHECK(pools.settings.get<autoscaler::Settings>().version.minor == 33);
  CHECK(mentions(error_of_paths({kSamples + "shoot-pools.yaml"}), "`x9.tall` is unknown"));

  const Scenario example = load_paths({kSamples + "shoot-defaults.yaml"});
  CHECK(bounds_of(example) == "main-z1 3-5 at 3");
  CHECK(example.settings.get<autoscaler::Settings>().flags.group.unneeded_time == 30min);
  CHECK(example.settings.get<hpa::Settings>().flags.sync_period == 30s);

  const std::string error = error_of_paths({kSamples + "shoot-excerpt.yaml"});
  for (const char* part :
       {"`kubelet` (line 6)", "`name` (line 9)", "`zones` (line 13)", "`kubelet` (line 16)"}) {
    CHECK_MESSAGE(mentions(error, part), error);
  }
}

TEST_CASE("MCM's objects as people write them") {
  const Scenario scenario = shown({"machine-deployment.yaml", "machine-class.yaml"});
  CHECK(bounds_of(scenario) == "workers 3-3 at 3");
  CHECK(scenario.groups[0].machine_type == "t2.large");
  CHECK(scenario.groups[0].max_surge == IntOrPercent{0});
  CHECK(scenario.groups[0].max_unavailable == IntOrPercent{1});
  CHECK(shown({"machine-class.yaml"}).groups.empty());
}

TEST_CASE("an autoscaler as a Deployment, as Helm values and as a template") {
  const Scenario deployed = shown({"autoscaler.yaml"});
  CHECK(deployed.settings.get<autoscaler::Settings>().version == Version{1, 32, 7});
  CHECK(deployed.settings.get<autoscaler::Settings>().flags.cordon_before_terminating);
  CHECK(deployed.workloads.empty());
  REQUIRE(deployed.groups.size() == 3);
  CHECK(group_named(deployed, "pool.demo.example").priority == 0);
  CHECK(group_named(deployed, "pool-spot.demo.example").priority == 100);
  CHECK(group_named(deployed, "pool-spare.demo.example").priority == 50);

  const Scenario values = shown({"autoscaler-values.yaml.tpl"});
  CHECK(values.settings.get<autoscaler::Settings>().flags.group.utilization_threshold == 0.2);
  CHECK(mentions(error_of_paths({kSamples + "autoscaler-values.yaml.tpl"}),
                 "none is listed, and `${name}` (line 2) is unrendered"));
  const std::string error = error_of_paths({kSamples + "autoscaler-template.yaml"});
  CHECK_MESSAGE(error.starts_with("autoscaler-template.yaml:14: an unrendered Go template"), error);
  CHECK(mentions(error, "line 6"));
}

TEST_CASE("an eksctl file with variables, and nodes without a pool") {
  const Scenario eksctl = load_paths({kSamples + "eksctl.yaml"});
  CHECK(bounds_of(eksctl) == "general 2-7 at 3");
  CHECK(eksctl.groups[0].node.labels.at("shared-use") == "yes");
  const Scenario nodes = load_paths({kSamples + "nodes.json"});
  CHECK(bounds_of(nodes) == "custom-1 2-2 at 2");
  CHECK(mentions(amounts_of(nodes.groups[0].node.allocatable), "memory=15031124Ki pods=58"));
  CHECK(nodes.groups[0].node.taints == std::vector<Taint>{{"use", "search", TaintEffect::kNoSchedule}});
}

TEST_CASE("workloads, HPAs with other targets, and a list of pods") {
  CHECK(mentions(error_of_paths({kSamples + "hpa-without-target.yaml"}),
                 "Deployment `cart` in namespace `shop`, is not given"));
  const Scenario scenario = shown({"workloads.yaml"});
  const WorkloadSpec& search = workload_named(scenario, "search");
  CHECK(amounts_of(search.requests) == "cpu=200m memory=96Mi");
  CHECK(search.replicas == 1);
  CHECK(search.local_storage);
  CHECK(search.hpa->metrics.at(0).utilization == 95);
  CHECK_FALSE(workload_named(scenario, "edge-a").hpa);
  CHECK(mentions(ignored_named(scenario, "HorizontalPodAutoscaler/edge").why, "Balancer"));
  const Scenario pods = shown({"pods.json"});
  CHECK(pods.workloads.size() == 2);
  CHECK(workload_named(pods, "web").replicas == 2);
  CHECK(std::ranges::count(pods.workloads, WorkloadKind::kDaemonSet, &WorkloadSpec::kind) == 1);
  CHECK(workload_named(pods, "network").priority == 2000001000);
  CHECK(workload_named(pods, "network").affinity.required_nodes.empty());
}

}  // namespace scalerace::testing
