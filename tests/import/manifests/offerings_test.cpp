#include <doctest/doctest.h>
#include <fmt/core.h>

#include "models/asg/settings.h"
#include "models/autoscaler/settings.h"
#include "tests/import/manifests/loading.h"

namespace scalerace::testing {
namespace {

std::string eksctl_of(const std::string& list, const std::string& fields, const std::string& more = "") {
  return fmt::format(
      "{{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {{name: c, region: eu-west-1}}, {}: "
      "[{{name: g, {}}}], {}}}",
      list, fields, more);
}

NodeGroupSpec plain_group(const std::string& fields, const Texts& sets = {}, const std::string& more = "") {
  return load_texts({eksctl_of("nodeGroups", fields, more)}, sets).groups.at(0);
}

std::string pool_node(const char* name, const char* pool_label, const char* zone, const char* cloud,
                      const char* type = "m5.large") {
  return node(name,
              fmt::format("{}: p, topology.kubernetes.io/zone: {}, node.kubernetes.io/instance-type: {}",
                          pool_label, zone, type),
              fmt::format("providerID: '{}:///{}'", cloud, name));
}

bool suspends_rebalance(const NodeGroupSpec& group) {
  return !group.settings.get<asg::GroupSettings>().suspended.empty();
}

constexpr const char* kMixedAsg =
    R"({"AutoScalingGroups": [{"AutoScalingGroupName": "g", "MinSize": 0, "MaxSize": 9,
  "DesiredCapacity": 3, "AvailabilityZones": ["b", "a"],
  "SuspendedProcesses": [{"ProcessName": "AZRebalance"}, {"ProcessName": "HealthCheck"}],
  "MixedInstancesPolicy": {
    "LaunchTemplate": {"Overrides": [{"InstanceType": "m5.large"}, {"InstanceType": "m5.xlarge", "WeightedCapacity": "2"}]},
    "InstancesDistribution": {"OnDemandBaseCapacity": 1, "OnDemandPercentageAboveBaseCapacity": 20}},
  "Instances": [{"InstanceId": "i-1", "InstanceType": "m5.xlarge", "AvailabilityZone": "a"},
                {"InstanceId": "i-2", "InstanceType": "m5.xlarge", "AvailabilityZone": "a"},
                {"InstanceId": "i-3", "InstanceType": "m5.large", "AvailabilityZone": "a"}],
  "Tags": [{"Key": "k8s.io/cluster-autoscaler/node-template/label/team", "Value": "red"}]}]})";

TEST_CASE("eksctl's zones are the group's, its subnets', the cluster's, or three of the region") {
  CHECK(plain_group("availabilityZones: [b, a]", {}, "availabilityZones: [x, y]").zones == Texts{"b", "a"});
  CHECK(plain_group("", {}, "availabilityZones: [x, y]").zones == Texts{"x", "y"});
  const std::string vpc = "vpc: {subnets: {private: {one: {az: x, id: subnet-1}, y: {id: subnet-2}, z: {}}}}";
  CHECK(plain_group("privateNetworking: true, subnets: [subnet-1, y]", {}, vpc).zones == Texts{"x", "y"});
  CHECK(plain_group("").zones == Texts{"eu-west-1a", "eu-west-1b", "eu-west-1c"});
  CHECK(mentions(load_texts({eksctl_of("nodeGroups", "")}).assumptions, "g: the zones are not named"));
  CHECK(plain_group("availabilityZones: ['${R}a', '${R}b']").zones.size() == 2);
}

TEST_CASE("a zone or a type of the scenario replaces those of the manifests") {
  CHECK(plain_group("availabilityZones: [a, b]", {"nodeGroups.g.zone=c"}).zones.empty());
  CHECK(plain_group("availabilityZones: [a]", {"nodeGroups.g.zones=[b, c]"}).zone == "b");
  const NodeGroupSpec group = load_texts({kMixedAsg}, {"nodeGroups.g.machineType=m5.xlarge"}).groups.at(0);
  CHECK(group.other_types.empty());
  CHECK(group.node_template.allocatable.at("cpu") == Quantity::whole(4));
}

TEST_CASE("an exported ASG keeps its zones, types, share of spot and suspensions") {
  const Scenario scenario = load_texts({kMixedAsg});
  const NodeGroupSpec& group = scenario.groups.at(0);
  CHECK(group.zones == Texts{"b", "a"});
  CHECK(group.other_types.at(0).allocatable.at("cpu") == Quantity{3920});
  CHECK(group.other_types.at(0).price_per_hour == 0.192);
  CHECK(group.capacity_type == CapacityType::kSpot);
  CHECK(group.on_demand.of(11) == 3);
  CHECK(group.settings.get<asg::GroupSettings>().spot_strategy == asg::SpotStrategy::kLowestPrice);
  CHECK(suspends_rebalance(group));
  REQUIRE(group.initial_nodes.size() == 2);
  CHECK(group.initial_nodes[1].kind == OfferingFilter{"a", "m5.xlarge"});
  CHECK(group.initial_nodes[1].count == 2);
  CHECK(mentions(ignored_named(scenario, "nodeGroups.g.SuspendedProcesses").why, "HealthCheck"));
  CHECK(mentions(ignored_named(scenario, "nodeGroups.g.WeightedCapacity").why, "counts as one"));
}

TEST_CASE("the autoscaler is told the machine's whole size, and no disk without a tag") {
  const std::string pods = "workloads=[{name: w, requests: {ephemeral-storage: 1Gi}}]";
  CHECK(amounts_of(plain_group("minSize: 0, maxSize: 2", {pods}).node_template.allocatable) ==
        "cpu=2 ephemeral-storage=0 memory=8Gi pods=110");
  const char* tagged =
      "minSize: 0, maxSize: 2, tags: {k8s.io/cluster-autoscaler/node-template/resources/ephemeral-storage: "
      "50Gi}";
  const NodeGroupSpec group = plain_group(tagged, {pods});
  CHECK(group.node.allocatable.at("ephemeral-storage").milli > 0);
  CHECK_FALSE(group.node_template.allocatable.contains("ephemeral-storage"));
  CHECK(load_texts({kMixedAsg}, {pods}).workloads.at(0).requests.contains("ephemeral-storage"));
  CHECK(plain_group("minSize: 1").node_template.allocatable.empty());
}

TEST_CASE("the autoscaler is told the labels that are tagged, propagated, or added by the scenario") {
  const std::string fields =
      "minSize: 0, maxSize: 2, labels: {use: jobs}, taints: [{key: k, effect: NoSchedule}]";
  const auto told = [](const NodeGroupSpec& group, const char* key) {
    return group.node_template.labels.value_or(group.node.labels).contains(key);
  };
  CHECK_FALSE(told(plain_group(fields), "use"));
  CHECK(told(plain_group(fields, {"nodeGroups.g.node.labels.own=x"}), "own"));
  const NodeGroupSpec propagating = plain_group(fields + ", propagateASGTags: true");
  CHECK(told(propagating, "use"));
  CHECK(propagating.node_template.taints == std::vector<Taint>());
  const std::string tags = ", tags: {k8s.io/cluster-autoscaler/node-template/label/use: jobs}";
  CHECK(told(plain_group(fields + tags), "use"));
  const NodeGroupSpec managed = load_texts({eksctl_of("managedNodeGroups", fields + tags)}).groups.at(0);
  CHECK(managed.managed);
  CHECK_FALSE(told(managed, "use"));
}

TEST_CASE("a tag puts no label on a real node") {
  const NodeGroupSpec group =
      load_texts({kMixedAsg, node("n", "", "providerID: 'aws:///a/i-3'")}).groups.at(0);
  CHECK_FALSE(group.node.labels.contains("team"));
  CHECK(group.node_template.labels == Labels{{"team", "red"}});
}

TEST_CASE("nodes alone give a group its zones and types") {
  const auto eks = [](const char* name, const char* zone, const char* type) {
    return pool_node(name, "eks.amazonaws.com/nodegroup", zone, "aws", type);
  };
  const std::string even = eks("1", "a", "m5.large") + eks("2", "a", "m5.large") + eks("3", "b", "m5a.large");
  const NodeGroupSpec group = load_texts({even}).groups.at(0);
  CHECK(group.zones == Texts{"a", "b"});
  CHECK(group.other_types.at(0).machine_type == "m5a.large");
  CHECK(group.managed);
  CHECK_FALSE(suspends_rebalance(group));
  CHECK(suspends_rebalance(load_texts({even + eks("4", "a", "m5.large")}).groups.at(0)));
}

TEST_CASE("a pool of GKE is a group for each zone, and one of AKS is a single group") {
  const auto pool_of = [](const char* label, const char* cloud) {
    return load_texts({pool_node("1", label, "a", cloud) + pool_node("2", label, "a", cloud) +
                       pool_node("3", label, "b", cloud)});
  };
  const Scenario gke = pool_of("cloud.google.com/gke-nodepool", "gce");
  CHECK(bounds_of(gke) == "p-a 2-2 at 2, p-b 1-1 at 1");
  CHECK(gke.settings.get<autoscaler::Settings>().flags.balance_similar_groups);
  const Scenario aks = pool_of("kubernetes.azure.com/agentpool", "azure");
  CHECK(bounds_of(aks) == "p 3-3 at 3");
  CHECK(aks.groups.at(0).cloud == CloudName::kAzure);
}

TEST_CASE("GKE and AKS reserve by their own rules") {
  const auto size_of = [](const char* cloud, const char* type) {
    const Texts sets{fmt::format(
        "nodeGroups=[{{name: g, provider: aws-asg, max: 1, cloud: {}, machineType: {}}}]", cloud, type)};
    return amounts_of(load_texts({deployment("web", 1, "1")}, sets).groups.at(0).node.allocatable);
  };
  CHECK(size_of("gce", "n2-standard-4") == "cpu=3920m memory=12966Mi pods=110");
  CHECK(size_of("azure", "Standard_D4s_v3") == "cpu=3860m memory=11532Mi pods=250");
}

TEST_CASE("what a group cannot launch is refused with its place") {
  const auto error_of = [](const std::string& set) {
    return error_of_texts({eksctl_of("nodeGroups", "availabilityZones: [a, b]")}, {set});
  };
  CHECK(mentions(error_of("nodeGroups.g.zones=[a, a]"), "`zones` repeats `a`"));
  CHECK(mentions(error_of("nodeGroups.g.provider=mcm"), "have one zone"));
  CHECK(mentions(error_of("nodeGroups.g.initialNodes=[{zone: c}]"), "no such nodes (in zone c)"));
  CHECK(mentions(error_of("events=[{at: 0s, do: cloud-fault, mode: never-joins}]"), "does not say which"));
  CHECK(mentions(error_of("events=[{at: 0s, do: cloud-fault, mode: never-joins, zone: c}]"),
                 "no node group is in zone"));
  CHECK(mentions(error_of("events=[{at: 0s, do: cloud-fault, mode: never-joins, capacityType: spot}]"),
                 "no node group launches"));
}

}  // namespace
}  // namespace scalerace::testing
