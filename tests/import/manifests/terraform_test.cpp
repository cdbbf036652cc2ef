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

std::string base64_of(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
    const auto byte = [&](size_t at) {
      return at < bytes.size() ? size_t{static_cast<uint8_t>(bytes[at])} : 0;
    };
    text += kDigits[(byte(bit / 8) << 8U | byte(bit / 8 + 1)) >> (10 - bit % 8) & 63U];
  }
  return text;
}

Scenario load_with_user_data(std::string_view user_data, const Texts& group = {}) {
  const std::string asg =
      change_of("aws_autoscaling_group.a", R"("after": {"name": "a", "min_size": 1, "max_size": 2,
      "launch_template": [{"id": "lt"}]}, "after_unknown": {"mixed_instances_policy": true})");
  const std::string launch =
      change_of("aws_launch_template.a",
                fmt::format(R"("after": {{"id": "lt", "instance_type": "m5.large", "user_data": "{}"}})",
                            base64_of(user_data)));
  return load_texts({plan_of({group.empty() ? asg : group.front(), launch})});
}

bool has_hard_rule(const Scenario& scenario) {
  return std::ranges::any_of(scenario.ignored, &Ignored::hard_placement_rule);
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

TEST_CASE("a value that a plan marks for the first time is hidden on both sides") {
  const std::string values = node_group_values("a", R"(, "labels": {"token": "HUSH"})");
  const ScratchFolder folder;
  const std::string plan = folder.write(
      "plan.json", plan_of({change_of("aws_eks_node_group.a",
                                      fmt::format(R"("before": {0}, "after": {0}, "before_sensitive": {{}},
                                         "after_sensitive": {{"labels": {{"token": true}}}})",
                                                  values))}));
  const LoadRequest before{.manifests = {plan},
                           .replace_manifests = true,
                           .read_manifests = std::make_shared<const Manifests>(Texts{plan}, plan)};
  CHECK(bounds_of(ScenarioSource(before).scenario()) == "a 1-77 at 2");
  CHECK_FALSE(mentions(everything_shown(ScenarioSource(before).scenario()), "HUSH"));
}

TEST_CASE("a GKE pool's sensitive name is not read from its cluster") {
  const std::string pool = R"({"name": "HUSH", "node_count": 1, "instance_group_urls": ["u"]})";
  const Scenario scenario =
      load_texts({plan_of({change_of("google_container_cluster.a",
                                     R"("after": {"location": "a-b-c", "node_pool": [)" + pool + "]}"),
                           change_of("google_container_node_pool.own",
                                     R"("after_sensitive": {"name": true}, "after": )" + pool)})});
  CHECK(bounds_of(scenario) == "own 1-1 at 1");
  CHECK_FALSE(mentions(everything_shown(scenario), "HUSH"));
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

TEST_CASE("ASGs whose names are unknown stay apart") {
  const auto asg = [](const std::string& name, int max) {
    return change_of(
        "aws_autoscaling_group." + name,
        fmt::format(R"("after_unknown": {{"name": true}}, "after": {{"min_size": 1, "max_size": {},
        "mixed_instances_policy": [{{"launch_template": [{{"override": [{{"instance_type": "m5.large"}}]}}]}}]}})",
                    max));
  };
  CHECK(bounds_of(load_texts({plan_of({asg("a", 3), asg("b", 5)})})) == "a 1-3 at 1, b 1-5 at 1");
}

TEST_CASE("kOps' ASGs of the control plane and of bastions hold no nodes") {
  const auto asg = [](const std::string& role) {
    return change_of("aws_autoscaling_group." + role, fmt::format(R"("after": {{"name": "{0}", "min_size": 1,
        "max_size": 2, "tag": [{{"key": "KubernetesCluster", "value": "c"}}, {{"key": "k8s.io/role/{0}", "value": "1"}}]}})",
                                                                  role));
  };
  const Scenario scenario = load_texts({plan_of({asg("node"), asg("control-plane"), asg("bastion")})},
                                       {"nodeGroups.node.machineType=m5.large"});
  CHECK(bounds_of(scenario) == "node 1-2 at 1");
  CHECK(mentions(scenario.assumptions, "bastion and control-plane: left out"));
}

TEST_CASE("a new group without a reference takes the launch template that has its key") {
  Texts changes;
  for (const auto& [key, type] : {std::pair{"0", "m5.large"}, {"1", "c5.xlarge"}}) {
    changes.push_back(change_of(fmt::format("aws_launch_template.t[{}]", key),
                                fmt::format(R"("after": {{"instance_type": "{}"}})", type)));
    changes.push_back(change_of(fmt::format("aws_autoscaling_group.g[{}]", key),
                                R"("after": {"min_size": 1, "max_size": 2, "launch_template": [{}]},
                                   "after_unknown": {"launch_template": [{"id": true}]})"));
  }
  const Scenario scenario = load_texts({plan_of(changes)});
  CHECK(group_named(scenario, "g").machine_type == "m5.large");
  CHECK(group_named(scenario, "g-1").machine_type == "c5.xlarge");
}

TEST_CASE("what an AWS plan holds beside its groups is reported") {
  const Scenario scenario = load_texts(
      {plan_of({change_of("aws_autoscaling_group.a", R"("after": {"name": "a", "min_size": 1, "max_size": 2,
         "mixed_instances_policy": [{"launch_template": [{
           "launch_template_specification": [{"launch_template_id": "lt", "version": "3"}],
           "override": [{"instance_requirements": [{"vcpu_count": [{"min": 8}]}]}]}]}]})"),
                change_of("aws_launch_template.a", R"("after": {"id": "lt", "instance_type": "m5.large"},
         "after_unknown": {"latest_version": true})"),
                change_of("aws_eks_addon.a", R"("after": {"addon_name": "kube-proxy"})"),
                change_of("aws_eks_addon.b", R"("after": {"addon_name": "aws-guardduty-agent"})")})});
  CHECK(mentions(scenario.assumptions, "an older version of its launch template"));
  CHECK(mentions(ignored_named(scenario, "nodeGroups.a.instance_requirements").why, "attributes"));
  CHECK(mentions(ignored_named(scenario, "terraform.aws_eks_addon.aws-guardduty-agent").why, "pods"));
  CHECK(scenario.ignored.size() == 2);
}

TEST_CASE("a group has the settings of its upgrade or instance refresh") {
  const std::string managed = everything_shown(load_texts({plan_of({change_of(
      "aws_eks_node_group.a", R"("after": )" + node_group_values("a", R"(, "force_update_version": true,
      "update_config": [{"max_unavailable": 3, "max_unavailable_percentage": 0, "update_strategy": "MINIMAL"}])"))})}));
  for (const char* setting :
       {"managed: true", "maxUnavailable: 3", "updateStrategy: MINIMAL", "forceUpdate: true"})
    CHECK_MESSAGE(mentions(managed, setting), managed);
  const std::string plain =
      everything_shown(load_texts({plan_of({change_of("aws_autoscaling_group.a", R"("after": {
      "name": "a", "min_size": 1, "max_size": 2, "health_check_grace_period": 60, "default_instance_warmup": 0,
      "instance_refresh": [{"preferences": [{"min_healthy_percentage": 66, "max_healthy_percentage": 110,
                                             "instance_warmup": ""}]}]})")})},
                                  {"nodeGroups.a.machineType=m5.large"}));
  for (const char* setting : {"minHealthyPercentage: 66", "maxHealthyPercentage: 110", "instanceWarmup: 1m"})
    CHECK_MESSAGE(mentions(plain, setting), plain);
}

TEST_CASE("references are followed into a counted module, an element of an output and a whole module") {
  const auto zones_with = [](const std::string& reference) {
    const auto subnet = [](int number) {
      return fmt::format(R"({{"address": "module.vpc.aws_subnet.s[{0}]", "type": "aws_subnet",
                             "change": {{"after": {{"availability_zone": "z{0}"}}}}}})",
                         number);
    };
    const std::string group =
        R"({"address": "module.eks[0].aws_eks_node_group.a", "type": "aws_eks_node_group",
        "change": {"after_unknown": {"subnet_ids": true}, "after": )" +
        node_group_values("a") + "}}";
    const std::string tag =
        change_of("aws_autoscaling_group_tag.t", R"("after_unknown": {"autoscaling_group_name": true},
        "after": {"tag": [{"key": "k8s.io/cluster-autoscaler/node-template/resources/a.b/c", "value": "2"}]})");
    const Scenario scenario = load_texts({plan_of({subnet(0), subnet(1), subnet(2), group, tag}, R"(,
        "configuration": {"root_module": {
          "resources": [{"address": "aws_autoscaling_group_tag.t", "type": "aws_autoscaling_group_tag",
                         "expressions": {"autoscaling_group_name": {"references": ["module.eks"]}}}],
          "module_calls": {
            "vpc": {"module": {"outputs": {"ids": {"expression": {"references": ["aws_subnet.s"]}}}}},
            "eks": {"expressions": {"ids": {"references": )" + reference + R"(}},
                    "module": {"resources": [{"address": "aws_eks_node_group.a", "type": "aws_eks_node_group",
                                              "expressions": {"subnet_ids": {"references": ["var.ids"]}}}]}}}}})")});
    CHECK(mentions(amounts_of(scenario.groups.at(0).node.allocatable), "a.b/c=2"));
    return everything_shown(scenario);
  };
  CHECK(mentions(zones_with(R"(["module.vpc.ids", "module.vpc"])"), "zones: [z0, z1, z2]"));
  CHECK(mentions(zones_with(R"(["module.vpc.ids[1]", "module.vpc.ids"])"), "zone: z1"));
}

TEST_CASE("user data gives the pod limit, reservations, labels and taints that it spells out") {
  for (const char* user_data :
       {"#!/bin/bash\n# --max-pods=7\n/etc/eks/bootstrap.sh shop --use-max-pods false --kubelet-extra-args "
        "\\\n"
        "  '--max-pods=42 --node-labels=a=b,c=d --register-with-taints=e=f:NoSchedule "
        "--kube-reserved=cpu=500m'\n",
        "#!/bin/sh\nx --max-pods='42' --node-labels=\"c=d\" --register-with-taints 'e=f:NoSchedule' "
        "--kube-reserved=cpu=500m\n",
        "kind: NodeConfig\nspec:\n  kubelet:\n    config: {maxPods: 7, kubeReserved: {cpu: 500m}}\n    "
        "flags:\n"
        "    - \"--node-labels=a=b,c=d\"\n    - --register-with-taints=e=f:NoSchedule\n    - --max-pods=42\n",
        "[settings.kubernetes]\n\"max-pods\" = 42\nkube-reserved.cpu = "
        "\"500m\"\n[settings.kubernetes.node-labels]\n"
        "c = \"d\"\n[settings.kubernetes.node-taints]\ne = [\"f:NoSchedule\"]\n"}) {
    CAPTURE(user_data);
    const Scenario scenario = load_with_user_data(user_data);
    const auto& node = scenario.groups.at(0).node;
    CHECK(mentions(amounts_of(node.allocatable), "pods=42"));
    CHECK(mentions(amounts_of(node.allocatable), "cpu=1500m"));
    CHECK(node.labels.at("c") == "d");
    CHECK(node.taints.at(0).key == "e");
    CHECK_FALSE(has_hard_rule(scenario));
  }
}

TEST_CASE("user data that would have to be run is a hard rule that is not modelled") {
  for (const char* user_data :
       {"#!/bin/sh\nx --node-labels=a=b,c=$D\n", "#!/bin/sh\nx '--node-labels=a=b'\"$C\"\n",
        "#!/bin/sh\nif x; then A=--max-pods=9\nelse A=--max-pods=8\nfi\n",
        "[settings.kubernetes]\nnode-labels = {a = \"b\"}\n"}) {
    CAPTURE(user_data);
    const Scenario scenario = load_with_user_data(user_data);
    CHECK(has_hard_rule(scenario));
    CHECK_FALSE(scenario.groups.at(0).node.labels.contains("a"));
  }
  const std::string empty_group = change_of("aws_eks_node_group.a", R"("after": {"node_group_name": "a",
      "scaling_config": [{"min_size": 0, "max_size": 2}], "launch_template": [{"id": "lt"}]})");
  CHECK(has_hard_rule(load_with_user_data("#!/bin/sh\nx --node-labels=a=b\n", {empty_group})));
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
  CHECK(mentions(amounts_of(scenario.groups.at(2).node.allocatable), "cpu=940m"));  // an e2-medium
}

TEST_CASE("a GKE pool has the labels and taints that GKE adds, and pods that request a GPU may run there") {
  const std::string plan = plan_of(
      {change_of(
           "google_container_cluster.a",
           R"("after": {"location": "us-east1", "workload_identity_config": [{"workload_pool": "p"}]})"),
       change_of("google_container_node_pool.gpu", R"("after": {"name": "terraform-20270104", "node_count": 1,
         "node_config": [{"machine_type": "n1-standard-4", "guest_accelerator": [{"count": 1,
           "gpu_sharing_config": [{"max_shared_clients_per_gpu": 4}]}]}]})")});
  const std::string pod =
      "{kind: Pod, metadata: {name: train}, spec: {nodeSelector: {cloud.google.com/machine-family: n1, "
      "iam.gke.io/gke-metadata-server-enabled: 'true'}, containers: [{resources: {limits: {nvidia.com/gpu: "
      "4}}}]}}";
  const Scenario scenario = load_texts({plan, pod});
  CHECK(bounds_of(scenario) == "gpu-us-east1-b 1-1 at 1, gpu-us-east1-c 1-1 at 1, gpu-us-east1-d 1-1 at 1");
  CHECK(scenario.groups.at(0).node.taints.at(0).key == "nvidia.com/gpu");
  CHECK(workload_named(scenario, "train").tolerations.at(0).key == "nvidia.com/gpu");
  CHECK(scenario.warnings.empty());
  CHECK(mentions(load_texts({plan, deployment("web", 1, "1")}).warnings, "the pods stay pending"));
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

TEST_CASE("the kubernetes provider's CronJobs and volumes are read in its own spelling") {
  const std::string shown = everything_shown(load_texts({plan_of(
      {change_of("aws_eks_node_group.a",
                 R"("after": )" + node_group_values("a", R"(, "subnet_ids": ["1", "2"])")),
       change_of("kubernetes_cron_job_v1.a", R"("after": {"metadata": [{"name": "report"}], "spec": [{
         "schedule": "0 9 * * *", "timezone": "Asia/Tokyo", "starting_deadline_seconds": 0,
         "job_template": [{"spec": [{"template": [{"spec": [{"container": [{"name": "c"}],
           "volume": [{"name": "v", "persistent_volume_claim": [{"claim_name": "data"}]}]}]}]}]}]}]})"),
       change_of("kubernetes_persistent_volume_claim.a",
                 R"("after": {"metadata": [{"name": "data"}], "spec": [{"storage_class_name": "gp3"}]})"),
       change_of("kubernetes_storage_class_v1.a", R"("after": {"metadata": [{"name": "gp3"}],
         "storage_provisioner": "ebs.csi.aws.com", "volume_binding_mode": "Immediate", "allowed_topologies": [{
           "match_label_expressions": [{"key": "topology.kubernetes.io/zone", "values": ["zone-b"]}]}]})")})}));
  for (const char* setting : {"timeZone: Asia/Tokyo", "Immediate", "[zone-b]"})
    CHECK_MESSAGE(mentions(shown, setting), shown);
  CHECK_FALSE(mentions(shown, "startingDeadlineSeconds"));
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
  const std::string plan = plan_of({});
  for (const char* before :
       {"[command]terraform show\n", "level=info msg=x\n", "12:00 STDOUT tofu: ", "\x1b[0m"})
    CHECK(mentions(error_of_texts({before + plan}), "other text around"));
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
  CHECK(mentions(everything_shown(scenario), "terminationHandler: queue"));
  CHECK(spot.node.taints.at(1).key == "spot");
  CHECK(mentions(amounts_of(spot.node.allocatable), "cpu=3800m"));
  CHECK(mentions(everything_shown(scenario), "scale-down-unneeded-time: 5m"));
}

TEST_CASE("kOps' nodes have the kubelet's labels and taints, and those of their GPUs") {
  const Scenario scenario = load_texts(
      {"{apiVersion: kops.k8s.io/v1alpha2, kind: Cluster, metadata: {name: c}, spec: {kubelet: {nodeLabels: "
       "{a: b}}, "
       "containerd: {nvidiaGPU: {enabled: true}}}}",
       "{apiVersion: kops.k8s.io/v1alpha2, kind: InstanceGroup, metadata: {name: g}, spec: {machineType: "
       "g4dn.xlarge, "
       "kubelet: {taints: ['c=d:NoSchedule']}}}",
       "{kind: Pod, metadata: {name: p}, spec: {containers: [{resources: {limits: {nvidia.com/gpu: 1}}}]}}"});
  const auto& node = scenario.groups.at(0).node;
  CHECK(node.labels.at("a") == "b");
  CHECK(node.labels.at("kops.k8s.io/gpu") == "1");
  CHECK(node.taints.at(0).key == "c");
  CHECK(node.taints.at(1).key == "nvidia.com/gpu");
  CHECK(workload_named(scenario, "p").tolerations.empty());  // kOps' API server adds none
}

}  // namespace scalerace::testing
