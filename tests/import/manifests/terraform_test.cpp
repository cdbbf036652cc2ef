#include <doctest/doctest.h>
#include <fmt/format.h>

#include "import/load.h"
#include "import/manifests/manifests.h"
#include "models/autoscaler/settings.h"
#include "scenarios/format/writer.h"
#include "tests/import/manifests/loading.h"
#include "tests/support/files.h"

namespace scalerace::testing {
namespace {

constexpr const char* kDocumentedPlan = "docs/samples/terraform/plan.json";

Scenario load_terraform_sample(const std::string& name) {
  return load_paths({"tests/import/manifests/terraform/" + name});
}

std::string change_of(const std::string& address, const std::string& change) {
  return fmt::format(R"({{"address": "{}", "mode": "managed", "type": "{}", "change": {{{}}}}})", address,
                     address.substr(0, address.find('.')), change);
}

std::string plan_of(const Texts& changes, const std::string& more = "") {
  return fmt::format(R"({{"format_version": "1.2", "resource_changes": [{}]{}}})", fmt::join(changes, ","),
                     more);
}

std::string node_group_values(const std::string& name, const std::string& more = "") {
  return R"({"node_group_name": ")" + name +
         R"(", "scaling_config": [{"min_size": 1, "max_size": 77, "desired_size": 2}])" + more + "}";
}

// All that a report or a written scenario can show.
std::string everything_shown(const Scenario& scenario) {
  std::string text = to_yaml(to_value(scenario, Detail::kCompact));
  for (const Note& note : scenario.assumptions) text += note.text;
  for (const Note& note : scenario.warnings) text += note.text;
  for (const Ignored& ignored : scenario.ignored) text += ignored.name + ignored.why;
  return text;
}

}  // namespace

TEST_CASE("a plan gives its groups after the change, or on request before it") {
  const Scenario after = load_paths({kDocumentedPlan});
  CHECK(bounds_of(after) == "apps 2-2 at 2");
  CHECK(after.groups.at(0).managed);
  CHECK(after.groups.at(0).zones == Texts{"eu-west-1a", "eu-west-1b"});
  CHECK(mentions(everything_shown(after), "maxUnavailable: 33%"));
  const LoadRequest before{
      .manifests = {kDocumentedPlan},
      .replace_manifests = true,
      .read_manifests = std::make_shared<const Manifests>(Texts{kDocumentedPlan}, kDocumentedPlan)};
  CHECK(bounds_of(ScenarioSource(before).scenario()) == "apps 2-12 at 2");
}

TEST_CASE("a plan removes what it deletes, but not what it forgets or does not target") {
  const auto going = [](const std::string& name, const std::string& action) {
    return change_of(
        "aws_eks_node_group." + name,
        fmt::format(R"("actions": ["{}"], "after": null, "before": {})", action, node_group_values(name)));
  };
  const std::string prior = R"(, "prior_state": {"values": {"root_module": {"resources": [{"address": )"
                            R"("aws_eks_node_group.c", "type": "aws_eks_node_group", "values": )" +
                            node_group_values("c") + "}]}}}";
  CHECK(bounds_of(load_texts({plan_of({going("a", "delete"), going("b", "forget")}, prior)})) ==
        "b 1-77 at 2, c 1-77 at 2");
}

TEST_CASE("a first plan is joined through the references of its configuration") {
  const Scenario scenario = load_terraform_sample("first-plan.json");
  CHECK(bounds_of(scenario) == "batch 0-8 at 1, edge 1-3 at 1, edge-1 1-3 at 1");
  const NodeGroupSpec& batch = group_named(scenario, "batch");
  CHECK(batch.machine_type == "c5.2xlarge");
  CHECK(batch.zones == Texts{"eu-west-1a", "eu-west-1b"});
  CHECK(batch.capacity_type == CapacityType::kSpot);
  CHECK(batch.node.labels.at("team") == "batch");
  CHECK(batch.node.taints.at(0).effect == TaintEffect::kNoSchedule);
  CHECK(mentions(amounts_of(batch.node.allocatable), "pods=42"));
  CHECK(mentions(amounts_of(batch.node.allocatable), "example.com/fpga=2"));
  CHECK(group_named(scenario, "edge").machine_type == "m5.large");
  CHECK(group_named(scenario, "edge-1").machine_type == "m5.xlarge");
  CHECK(mentions(scenario.assumptions, "bastion: left out"));
  CHECK_FALSE(mentions(everything_shown(scenario), "HUSH"));
}

TEST_CASE("what is unknown or sensitive is left out, as a stated assumption") {
  const auto with_marks = [](const std::string& marks) {
    return plan_of({change_of(
        "aws_eks_node_group.a",
        R"("after": )" + node_group_values("a", R"(, "instance_types": ["m5.large"])") + ", " + marks)});
  };
  const Scenario secret =
      load_texts({with_marks(R"("after_sensitive": {"scaling_config": [{"max_size": true}]})")});
  CHECK(mentions(secret.assumptions, "`scaling_config.max_size` is sensitive"));
  CHECK_FALSE(mentions(everything_shown(secret), "77"));
  const Scenario unknown =
      load_texts({with_marks(R"("after_unknown": {"subnet_ids": [true, true], "labels": true})")});
  CHECK(mentions(unknown.assumptions, "`labels` is known only after apply"));
  CHECK(mentions(unknown.assumptions, "do not tell the zones"));
  CHECK(unknown.groups.at(0).zones.size() == 2);
  const std::string error = error_of_texts({with_marks(R"("after_sensitive": {"instance_types": true})")});
  CHECK(mentions(error, "the size of the nodes of node group `a` is unknown"));
}

TEST_CASE("a sensitive variable is found where no mark tells of it") {
  const std::string variables =
      R"(, "variables": {"t": {"value": "HUSH-1234"}}, )"
      R"("configuration": {"root_module": {"variables": {"t": {"sensitive": true}}}})";
  const auto with_body = [&](const std::string& body) {
    return plan_of({change_of("kubectl_manifest.a", R"("after": {"yaml_body": ")" + body + "\"}")},
                   variables);
  };
  const Scenario scenario = load_texts({with_body(
      "{kind: Pod, metadata: {name: a}, spec: {nodeSelector: {k: x-HUSH-1234}, containers: [{}]}}")});
  CHECK(scenario.workloads.size() == 1);
  CHECK_FALSE(mentions(everything_shown(scenario), "HUSH"));
  const std::string error = error_of_texts({with_body("{HUSH: 1, HUSH: 2}")});
  CHECK(mentions(error, "is not one YAML document"));
  CHECK_FALSE(mentions(error, "HUSH"));
}

TEST_CASE("an ASG has its mixed types, its share of spot and its tags") {
  const Scenario scenario = load_texts({plan_of({change_of("aws_autoscaling_group.a", R"("after": {
      "name": "w-2027", "name_prefix": "w-", "min_size": 0, "max_size": 5, "desired_capacity": 1,
      "availability_zones": ["x", "y"], "warm_pool": [{"min_size": 1}],
      "tag": [{"key": "k8s.io/cluster-autoscaler/node-template/taint/a", "value": "b:NoSchedule"}],
      "mixed_instances_policy": [{
        "instances_distribution": [{"on_demand_base_capacity": 1, "on_demand_percentage_above_base_capacity": 25}],
        "launch_template": [{"override": [{"instance_type": "m5.large", "weighted_capacity": ""},
                                          {"instance_type": "m6i.large"}]}]}]})")})});
  CHECK(bounds_of(scenario) == "w 0-5 at 1");
  const NodeGroupSpec& group = scenario.groups.at(0);
  CHECK(group.other_types.at(0).machine_type == "m6i.large");
  CHECK(group.on_demand.percent_above_base == 25);
  CHECK(group.node.taints.at(0).key == "a");
  CHECK(ignored_named(scenario, "nodeGroups.w.warm_pool").why == "not modelled");
}

TEST_CASE("a GKE pool is a group in each zone") {
  const Scenario scenario = load_terraform_sample("gke.tfstate");
  CHECK(bounds_of(scenario) ==
        "web-europe-west4-a 0-9 at 1, web-europe-west4-b 0-9 at 1, "
        "default-pool-europe-west4-b 2-2 at 2, default-pool-europe-west4-a 2-2 at 2");
  const NodeGroupSpec& web = scenario.groups.at(0);
  CHECK(web.pool == PoolSpec{"web", 2, 9});
  CHECK(web.cloud == CloudName::kGce);
  CHECK(web.node.labels.at("cloud.google.com/gke-spot") == "true");
  CHECK(mentions(amounts_of(web.node.allocatable), "pods=64"));
  CHECK_FALSE(scenario.groups.at(2).autoscaled);
}

TEST_CASE("a GKE pool that a plan deletes is gone, though its cluster still lists it") {
  const std::string cluster =
      R"({"location": "a-b-c", "node_pool": [{"name": "old", "node_count": 1}, {"name": "own", "node_count": 1}]})";
  CHECK(
      bounds_of(load_texts({plan_of({change_of("google_container_cluster.a", R"("after": )" + cluster),
                                     change_of("google_container_node_pool.old",
                                               R"("actions": ["delete"], "before": {"name": "old"})")})})) ==
      "own 1-1 at 1");
}

TEST_CASE("an AKS pool is one group, and its cluster has the autoscaler's flags") {
  const Scenario scenario = load_terraform_sample("aks.json");
  CHECK(bounds_of(scenario) == "system 3-3 at 3, spot 0-20 at 4");
  CHECK(group_named(scenario, "system").node.taints.at(0).key == "CriticalAddonsOnly");
  CHECK(mentions(amounts_of(group_named(scenario, "system").node.allocatable), "pods=30"));
  const NodeGroupSpec& spot = group_named(scenario, "spot");
  CHECK(spot.zones == Texts{"westeurope-1", "westeurope-3"});
  CHECK(spot.node.taints.size() == 2);
  CHECK(spot.cloud == CloudName::kAzure);
  const std::string shown = everything_shown(scenario);
  CHECK(mentions(shown, "scale-down-unneeded-time: 3m"));
  CHECK(mentions(shown, "ok-total-unready-count: 5"));
  CHECK(mentions(shown, "skip-nodes-with-local-storage: false"));
}

TEST_CASE("releases and objects are read, without their secrets") {
  const Scenario scenario = load_terraform_sample("objects.tfstate");
  const std::string shown = everything_shown(scenario);
  CHECK_FALSE(mentions(shown, "HUSH"));
  CHECK(scenario.settings.get<autoscaler::Settings>().version == Version{1, 30, 0});
  CHECK(mentions(shown, "least-waste"));
  CHECK(mentions(shown, "scan-interval: 20s"));
  CHECK(mentions(shown, "scale-down-unneeded-time: 4m"));
  CHECK(mentions(scenario.assumptions, "`extraArgs.max-nodes-total` is sensitive"));
  CHECK_FALSE(mentions(shown, "awsSecretAccessKey"));
  CHECK(scenario.groups.at(0).autoscaled);
  CHECK(mentions(ignored_named(scenario, "helm_release").why, "ingress"));
  CHECK(amounts_of(workload_named(scenario, "web").requests) == "cpu=500m");
  CHECK(workload_named(scenario, "worker").node_selector.empty());
  CHECK(amounts_of(workload_named(scenario, "api").requests) == "cpu=250m");
  CHECK(mentions(shown, "maxReplicas: 7"));
}

TEST_CASE("Terraform's other formats are refused with the command that makes the JSON") {
  const ScratchFolder folder;
  const auto refusal = [&](const std::string& name, const std::string& text) {
    const std::string error = error_of_paths({folder.write(name, text)});
    CHECK_MESSAGE(mentions(error, "terraform show -json"), error);
    return error;
  };
  CHECK(mentions(refusal("main.tf", "locals {}\n"), "not evaluated"));
  CHECK(mentions(error_of_paths({folder.path().string()}), "not evaluated"));
  CHECK(mentions(refusal("piped", "module \"eks\" {\n  source = \"./eks\"\n}\n"), "not evaluated"));
  CHECK(mentions(refusal("tfplan", "PK\x03\x04\x14\x08\xfftfplan\x91"), "binary"));
  CHECK(mentions(refusal("log", R"({"@module": "tofu.ui", "type": "version"})"), "plan -json"));
  CHECK(mentions(refusal("old", R"({"version": 3, "serial": 1, "modules": []})"), "version 4"));
  CHECK(mentions(refusal("secret", R"({"encrypted_data": "x", "encryption_version": "v0"})"), "encrypted"));
}

TEST_CASE("a failed plan, and one of two clusters, stop the run") {
  const auto group_of = [](const std::string& cluster) {
    return change_of("aws_eks_node_group." + cluster,
                     R"("after": )" + node_group_values("a", R"(, "cluster_name": ")" + cluster + "\""));
  };
  CHECK(mentions(error_of_texts({plan_of({group_of("x")}, R"(, "errored": true)")}), "planning failed"));
  CHECK(mentions(error_of_texts({plan_of({group_of("x"), group_of("y")})}), "are of two clusters"));
}

TEST_CASE("kOps' InstanceGroups of nodes are groups") {
  const Scenario scenario = load_terraform_sample("kops.yaml");
  CHECK(bounds_of(scenario) == "fixed 2-2 at 2, spot 0-10 at 0");
  CHECK_FALSE(group_named(scenario, "fixed").autoscaled);
  const NodeGroupSpec& spot = group_named(scenario, "spot");
  CHECK(spot.machine_type == "m5.xlarge");
  CHECK(spot.zones == Texts{"eu-west-1a", "eu-west-1b"});
  CHECK(spot.on_demand.base == 1);
  CHECK(spot.priority == 50);
  CHECK(spot.node.taints.at(1).key == "spot");
  CHECK(mentions(amounts_of(spot.node.allocatable), "cpu=3800m"));
  CHECK(mentions(everything_shown(scenario), "scale-down-unneeded-time: 5m"));
}

}  // namespace scalerace::testing
