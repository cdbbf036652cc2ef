#include <doctest/doctest.h>

#include "models/asg/settings.h"
#include "models/autoscaler/settings.h"
#include "models/hpa/settings.h"
#include "models/mcm/settings.h"
#include "tests/import/manifests/loading.h"

namespace scalerace::testing {
namespace {

const std::string kEksctl = R"(
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: "${CLUSTER}", version: 1.30}
nodeGroups:
  - name: plain
  - name: spot
    minSize: 1
    maxSize: 9
    maxPodsPerNode: 20
    instancesDistribution: {instanceTypes: [c5.xlarge, c5a.xlarge]}
    taints: {spot: "true:NoSchedule"}
managedNodeGroups:
  - {name: main, desiredCapacity: 3, maxSize: 5, instanceType: t3.medium, availabilityZones: [x, y], labels: {tier: 1}}
)";

const std::string kAsgs = R"({"AutoScalingGroups": [
  {"AutoScalingGroupName": "eks-main-1", "MinSize": 1, "MaxSize": 8, "DesiredCapacity": 4,
   "AvailabilityZones": ["x"], "TerminationPolicies": ["AllocationStrategy", "OldestInstance"],
   "Instances": [{"InstanceId": "i-1", "InstanceType": "m5.large"}],
   "Tags": [{"Key": "eks:nodegroup-name", "Value": "main"}, {"Key": "scale", "Value": "yes"},
            {"Key": "k8s.io/cluster-autoscaler/node-template/label/team", "Value": "red"},
            {"Key": "k8s.io/cluster-autoscaler/node-template/taint/team", "Value": "red:NoSchedule"},
            {"Key": "k8s.io/cluster-autoscaler/node-template/resources/example.com/fpga", "Value": "2"},
            {"Key": "k8s.io/cluster-autoscaler/node-template/autoscaling-options/scaledownunneededtime", "Value": "3m"}]},
  {"AutoScalingGroupName": "bastion", "MinSize": 0, "MaxSize": 0, "DesiredCapacity": 0}]})";

std::string autoscaler_with(const std::string& arguments, const std::string& tag = "v1.28.2") {
  return "---\n{kind: Deployment, metadata: {name: ca}, spec: {template: {spec: {containers: [{image: "
         "'host:5000/x/cluster-autoscaler:" +
         tag + "', command: [" + arguments + "]}]}}}}\n";
}

std::string config_map(const std::string& name, const std::string& data) {
  return "---\nkind: ConfigMap\nmetadata: {name: cluster-autoscaler-" + name + "}\ndata:\n" + data;
}

}  // namespace

TEST_CASE("no tag sets an ASG's max-node-provision-time") {
  const Scenario scenario = load_texts({R"({"AutoScalingGroups": [
    {"AutoScalingGroupName": "a", "MinSize": 1, "MaxSize": 8, "Instances": [{"InstanceType": "m5.large"}], "Tags": [
      {"Key": "k8s.io/cluster-autoscaler/node-template/autoscaling-options/maxnodeprovisiontime", "Value": "3m"}]}]})"});
  const auto& settings = scenario.settings.get<autoscaler::Settings>();
  CHECK(autoscaler::flags_of(scenario.groups[0], settings).max_node_provision_time == 15min);
  CHECK(mentions(ignored_named(scenario, "nodeGroups.a.flags.max-node-provision-time").why, "does not read"));
}

TEST_CASE("a repeated flag adds to its list, and commas do not split it") {
  const Scenario scenario =
      load_texts({kAsgs, autoscaler_with("'--balancing-ignore-label=a,b', --balancing-ignore-label=c")});
  CHECK(scenario.settings.get<autoscaler::Settings>().flags.balancing_ignore_labels == Texts{"a,b", "c"});
}

TEST_CASE("eksctl's groups take its defaults") {
  const Scenario scenario = load_texts({kEksctl});
  CHECK(bounds_of(scenario) == "plain 2-2 at 2, spot 1-9 at 1, main 3-5 at 3");
  CHECK(scenario.groups[0].machine_type == "m5.large");
  CHECK(scenario.groups[1].provider == asg::kProvider);
  CHECK(amounts_of(scenario.groups[1].node.allocatable) ==
        "cpu=3920m ephemeral-storage=71Gi memory=6871Mi pods=20");
  CHECK(scenario.groups[1].node.taints == std::vector<Taint>{{"spot", "true", TaintEffect::kNoSchedule}});
  CHECK(scenario.groups[2].node.labels.at("tier") == "1");
  CHECK(scenario.settings.get<hpa::Settings>().version.minor == 30);
  CHECK(scenario.groups[2].zones == Texts{"x", "y"});
}

TEST_CASE("an ASG's tags describe its nodes") {
  const Scenario scenario = load_texts({kAsgs});
  CHECK(bounds_of(scenario) == "bastion 0-0 at 0, eks-main-1 1-8 at 4");
  const NodeGroupSpec& group = scenario.groups[1];
  CHECK(group.settings.get<asg::GroupSettings>().termination_policy ==
        asg::TerminationPolicy::kOldestInstance);
  CHECK(group.node.labels.at("team") == "red");
  CHECK(group.node.taints.at(0).value == "red");
  CHECK(amounts_of(group.node.allocatable) == "cpu=1930m example.com/fpga=2 memory=7190Mi pods=29");
  CHECK(autoscaler::flags_of(scenario.groups.at(1), scenario.settings.get<autoscaler::Settings>())
            .unneeded_time == 3min);
}

TEST_CASE("an ASG joins its eksctl group, and its instances' nodes join it") {
  CHECK(bounds_of(load_texts({kAsgs, kEksctl})) ==
        "plain 2-2 at 2, spot 1-9 at 1, main 3-5 at 4, bastion 0-0 at 0");
  const Scenario scenario = load_texts({kAsgs, node("n", "", "providerID: 'aws:///x/i-1'")});
  CHECK(amounts_of(group_named(scenario, "eks-main-1").node.allocatable) ==
        "cpu=4 example.com/fpga=2 memory=16Gi pods=110");
}

TEST_CASE("the autoscaler's flags select ASGs, and --nodes beats their bounds") {
  CHECK(bounds_of(load_texts({kAsgs, autoscaler_with("'--node-group-auto-discovery=asg:tag=scale=yes'")})) ==
        "eks-main-1 1-8 at 4");
  const Scenario listed = load_texts({kAsgs, autoscaler_with("--nodes, '2:3:eks-main-1'")});
  CHECK(bounds_of(listed) == "eks-main-1 2-3 at 3");
  CHECK(listed.groups[0].settings.get<asg::GroupSettings>().min == 1);
  const Scenario some =
      load_texts({kEksctl, autoscaler_with("'--nodes=1:4:eksctl-c-nodegroup-spot-NodeGroup-AB12'")});
  CHECK(group_named(some, "spot").max == 4);
  CHECK_FALSE(group_named(some, "main").autoscaled);
}

TEST_CASE("the autoscaler's command line is read in every spelling") {
  for (
      const std::string arguments :
      {"./cluster-autoscaler, --scan-interval=20s, --balance-similar-node-groups, "
       "--expendable-pods-priority-cutoff=-5",
       "--balance-similar-node-groups, --scan-interval, 20s, --expendable-pods-priority-cutoff, '-5'",
       R"(sh, -c, "exec ./cluster-autoscaler \\\n --scan-interval='20s' --balance-similar-node-groups=true --expendable-pods-priority-cutoff -5")"}) {
    CAPTURE(arguments);
    const Scenario scenario = load_texts({kEksctl, autoscaler_with(arguments, "v1.28.2-eks.1@sha256:00")});
    CHECK(scenario.settings.get<autoscaler::Settings>().flags.scan_interval == 20s);
    CHECK(scenario.settings.get<autoscaler::Settings>().flags.balance_similar_groups);
    CHECK(scenario.settings.get<autoscaler::Settings>().flags.expendable_priority_cutoff == -5);
    CHECK(scenario.settings.get<autoscaler::Settings>().version == Version{1, 28, 2});
    CHECK(scenario.workloads.empty());
  }
}

TEST_CASE("with MCM, --nodes names the namespace too") {
  const Scenario scenario =
      load_texts({autoscaler_with("--cloud-provider=mcm, '--nodes=0:0:garden.pool-z1'", "v0.17.0")});
  CHECK(bounds_of(scenario) == "pool-z1 0-0 at 0");
  CHECK(scenario.groups[0].provider == mcm::kProvider);
  CHECK(scenario.settings.get<autoscaler::Settings>().version == Version{1, 19, 0});
}

TEST_CASE("flags without a group are refused with a --set that fixes it") {
  const std::string file = autoscaler_with("--scan-interval=20s");
  const std::string error = error_of_texts({file});
  CHECK(error.starts_with("1.yaml:2: autoscaler flags are given, but no node group"));
  const std::string set = "nodeGroups=[{name: workers, min: 1, max: 10, machineType: m5.large}]";
  CHECK(mentions(error, set));
  CHECK(error_of_texts({file}, {set}).empty());
}

TEST_CASE("the highest unanchored match ranks a group") {
  const std::string priorities =
      config_map("priority-expander", "  priorities: |\n    10: ['.*']\n    50: [spo, '(?i)^EKS-main']\n");
  const Scenario scenario = load_texts({kEksctl, priorities});
  CHECK(scenario.groups[0].priority == 10);
  CHECK(scenario.groups[1].priority == 50);
  CHECK(scenario.groups[2].priority == 50);
  CHECK_FALSE(load_texts({kEksctl, config_map("priority-expander", "  priorities: '{-2: [plain]}'")})
                  .groups[0]
                  .priority);
  // This is Go's syntax, and not ECMAScript's.
  CHECK(
      load_texts({kEksctl, config_map("priority-expander", "  priorities: '{7: [\"(?P<kind>(?i:SPO))\"]}'")})
          .groups[1]
          .priority == 7);
  CHECK(error_of_texts({kEksctl, config_map("priority-expander", "  priorities: '{1: [\"(\"]}'")})
            .starts_with("2.yaml:5: `(` is not a regular"));
}

TEST_CASE("the status ConfigMap gives bounds as text and as YAML") {
  for (const std::string status :
       {"  status: |\n    Cluster-wide:\n      Health: Healthy (ready=2)\n    NodeGroups:\n      Name:   a\n"
        "      Health: Healthy (ready=2 cloudProviderTarget=2 (minSize=1, maxSize=6))\n      ScaleUp: "
        "NoActivity (ready=2 cloudProviderTarget=2)\n",
        "  status: |\n    nodeGroups:\n    - {name: a, health: {cloudProviderTarget: 2, minSize: 1, maxSize: "
        "6}}\n"}) {
    const Scenario scenario =
        load_texts({config_map("status", status), node("n1", "pool: a") + node("n2", "pool: a")});
    CHECK(bounds_of(scenario) == "a 1-6 at 2");
    CHECK(mentions(scenario.assumptions, "whose label `pool` has its name"));
  }
}

TEST_CASE("Helm values are read alone, in layers, and inside a HelmRelease") {
  const std::string values =
      "{image: {tag: v1.31.0}, autoscalingGroups: [{name: a.b, minSize: 0, maxSize: 0}], expanderPriorities: "
      "{7: [a]},"
      " extraArgs: {balancing-ignore-label_1: x, balancing-ignore-label_2: y, balance-similar-node-groups: "
      "null, expander: 'grpc,priority'},"
      " customArgs: [--scan-interval=5s]}";
  const std::string release =
      "{kind: HelmRelease, spec: {chart: {spec: {chart: cluster-autoscaler}}, values: " + values + "}}";
  for (const Texts& files : {Texts{values}, Texts{"extraArgs: {expander: random}", values}, Texts{release},
                             Texts{"cluster-autoscaler: " + values}}) {
    const Scenario scenario = load_texts(files);
    CHECK(bounds_of(scenario) == "a.b 0-0 at 0");
    CHECK(scenario.groups[0].priority == 7);
    CHECK(scenario.settings.get<autoscaler::Settings>().version == Version{1, 31, 0});
    CHECK(scenario.settings.get<autoscaler::Settings>().flags.balancing_ignore_labels == Texts{"x", "y"});
    CHECK(scenario.settings.get<autoscaler::Settings>().flags.balance_similar_groups);
    CHECK(scenario.settings.get<autoscaler::Settings>().flags.scan_interval == 5s);
    CHECK(scenario.settings.get<autoscaler::Settings>().flags.expander == Texts{"priority"});
  }
}

TEST_CASE("nodes alone are grouped by their pool, else by likeness") {
  const std::string cordoned =
      "taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}, {key: own, effect: NoSchedule}]";
  const Scenario scenario = load_texts(
      {node("a", "cloud.google.com/gke-nodepool: main, only: a", cordoned) +
       node("b", "cloud.google.com/gke-nodepool: main", "taints: [{key: own, effect: NoSchedule}]") +
       node("c", "") + node("d", "") + node("e", "", "taints: [{key: master, effect: NoSchedule}]")});
  CHECK(bounds_of(scenario) == "main 2-2 at 2, nodes 2-2 at 2, nodes-2 1-1 at 1");
  CHECK(scenario.groups[0].node.taints == std::vector<Taint>{{"own", "", TaintEffect::kNoSchedule}});
  CHECK(scenario.groups[0].node.labels == Labels{{"cloud.google.com/gke-nodepool", "main"}});
}

}  // namespace scalerace::testing
