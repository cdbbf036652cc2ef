#include <doctest/doctest.h>

#include "tests/import/manifests/loading.h"

namespace scalerace::testing {
namespace {

// A cluster with one group, `apps`, in `list`.
std::string cluster_with(const std::string& list, const std::string& fields, const std::string& more = "") {
  return "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: shop, region: eu-west-1}\n" +
         list + ": [{name: apps, " + fields + "}]\n" + more;
}

std::string self_managed(const std::string& fields) { return cluster_with("nodeGroups", fields); }
std::string managed(const std::string& fields, const std::string& more = "") {
  return cluster_with("managedNodeGroups", fields, more);
}

std::string size_in(const std::string& file) {
  return amounts_of(load_texts({file}).groups.at(0).node.allocatable);
}

int64_t pods_in(const std::string& file) {
  return load_texts({file}).groups.at(0).node.allocatable.at("pods").milli / 1000;
}

}  // namespace

TEST_CASE("a managed group's maximum is at least 1") {
  CHECK(bounds_of(load_texts({managed("minSize: 0")})) == "apps 0-1 at 0");
  CHECK(bounds_of(load_texts({managed("desiredCapacity: 0")})) == "apps 0-1 at 0");
  CHECK(bounds_of(load_texts({self_managed("minSize: 0")})) == "apps 0-0 at 0");
}

TEST_CASE("EKS caps the pods of a managed group") {
  CHECK(pods_in(self_managed("instanceType: m8i.large")) == 59);
  CHECK(pods_in(self_managed("instanceType: m5.4xlarge")) == 234);
  CHECK(pods_in(managed("instanceType: m5.4xlarge")) == 110);
  CHECK(pods_in(managed("instanceType: m5.16xlarge")) == 250);
  CHECK(pods_in(managed("instanceType: m5.4xlarge, ami: ami-1")) == 234);
  CHECK(pods_in(managed("instanceType: m5.4xlarge, maxPodsPerNode: 200")) == 200);
}

TEST_CASE("the VPC CNI's settings change the pods of a managed group") {
  const auto with = [](const std::string& variable) {
    return managed("instanceType: m5.large", R"(addons: [{name: vpc-cni, configurationValues: '{"env": {")" +
                                                 variable + R"(": "true"}}'}])");
  };
  CHECK(pods_in(with("ENABLE_PREFIX_DELEGATION")) == 110);
  CHECK(pods_in(with("AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG")) == 20);
  CHECK(pods_in(with("OTHER")) == 29);
}

TEST_CASE("the kubelet's settings shrink the node, wherever eksctl takes them") {
  for (const std::string fields :
       {"kubeletExtraConfig: {maxPods: 20, kubeReserved: {cpu: 1, memory: 4Gi}}",
        "maxPodsPerNode: 20, kubeletExtraConfig: {maxPods: 9, kubeReserved: {cpu: 400m, memory: 1Gi}, "
        "systemReserved: {cpu: 600m, memory: 2Gi}, evictionHard: {memory.available: 1124Mi}}",
        "amiFamily: Bottlerocket, bottlerocket: {settings: {kubernetes: {max-pods: 20, kube-reserved: {cpu: "
        "1, memory: 4Gi}}}}",
        "overrideBootstrapCommand: '{kind: NodeConfig, spec: {kubelet: {config: {maxPods: 20, kubeReserved: "
        "{cpu: 1, memory: 4Gi}}}}}'"}) {
    CAPTURE(fields);
    CHECK(size_in(self_managed("instanceType: m5.xlarge, " + fields)) ==
          "cpu=3 ephemeral-storage=71Gi memory=11532Mi pods=20");
  }
  CHECK(error_of_texts({self_managed("kubeletExtraConfig: {evictionHard: {memory.available: x%}}")})
            .starts_with("1.yaml:4:"));
}

TEST_CASE("only Bottlerocket reserves memory by the pod limit that is set") {
  CHECK(size_in(managed("maxPodsPerNode: 110, volumeSize: 20")) ==
        "cpu=1930m ephemeral-storage=17Gi memory=7190Mi pods=110");
  CHECK(mentions(size_in(managed("maxPodsPerNode: 110, amiFamily: Bottlerocket")), "memory=6299Mi"));
}

TEST_CASE("nodes have eksctl's labels and the region's") {
  for (const std::string selector :
       {"alpha.eksctl.io/cluster-name: shop", "topology.kubernetes.io/region: eu-west-1",
        "failure-domain.beta.kubernetes.io/region: eu-west-1", "kubernetes.io/arch: arm64"}) {
    CAPTURE(selector);
    const Scenario scenario = load_texts(
        {managed("instanceType: m7g.large"), deployment("web", 1, "1", "nodeSelector: {" + selector + "}")});
    CHECK(scenario.warnings.empty());
  }
}

TEST_CASE("an ASG's tags tell the labels and the pod limit of a managed group") {
  const Scenario scenario =
      load_texts({R"({"AutoScalingGroups": [{"AutoScalingGroupName": "a", "MinSize": 0, "MaxSize": 1,
    "MixedInstancesPolicy": {"LaunchTemplate": {"Overrides": [{"InstanceType": "m5.4xlarge"}]},
                             "InstancesDistribution": {"OnDemandPercentageAboveBaseCapacity": 0}},
    "Tags": [{"Key": "eks:nodegroup-name", "Value": "main"}]}]})"});
  CHECK(scenario.groups[0].node.labels ==
        Labels{{"eks.amazonaws.com/capacityType", "SPOT"}, {"eks.amazonaws.com/nodegroup", "main"}});
  CHECK(scenario.groups[0].node.allocatable.at("pods") == Quantity::whole(110));
}

TEST_CASE("the list price of a spot group is said to be too high") {
  const auto says_so = [](const std::string& file) {
    return mentions(load_texts({file}).assumptions, "apps: spot nodes are priced");
  };
  CHECK(says_so(managed("spot: true")));
  CHECK(says_so(self_managed(
      "instancesDistribution: {instanceTypes: [m5.large], onDemandPercentageAboveBaseCapacity: 0}")));
  CHECK_FALSE(says_so(managed("spot: false")));
}

TEST_CASE("what changes a node and is not modelled is reported") {
  const auto is_hard = [](const std::string& fields, const std::string& name) {
    return ignored_named(load_texts({self_managed(fields)}), "nodeGroups.apps." + name).hard_placement_rule;
  };
  CHECK(is_hard("kubeletExtraConfig: {podsPerCore: 2}", "kubeletExtraConfig.podsPerCore"));
  CHECK(is_hard("overrideBootstrapCommand: 'bootstrap.sh --kubelet-extra-args --max-pods=9'",
                "overrideBootstrapCommand"));
  CHECK(
      is_hard("overrideBootstrapCommand: '{kind: NodeConfig, spec: {kubelet: {flags: [--node-labels=a=b]}}}'",
              "overrideBootstrapCommand.flags"));
  CHECK_FALSE(is_hard("overrideBootstrapCommand: 'bootstrap.sh \"--node-labels=${NODE_LABELS}\"'",
                      "overrideBootstrapCommand"));
  CHECK_FALSE(is_hard("preBootstrapCommands: [yum update]", "preBootstrapCommands"));
  CHECK_FALSE(is_hard("asgSuspendProcesses: [Launch]", "asgSuspendProcesses"));
  CHECK(
      load_texts({self_managed("efaEnabled: false, kubeletExtraConfig: {podsPerCore: 0}")}).ignored.empty());
}

TEST_CASE("real nodes give the size only of a type that the group may launch") {
  const std::string nodes =
      node("n", "eks.amazonaws.com/nodegroup: apps, node.kubernetes.io/instance-type: m5.xlarge");
  const NodeGroupSpec changed = load_texts({managed("instanceType: m5.2xlarge"), nodes}).groups.at(0);
  CHECK(changed.node.allocatable.at("cpu") == Quantity{7910});
  CHECK_FALSE(changed.node.labels.contains("node.kubernetes.io/instance-type"));
  const NodeGroupSpec mixed =
      load_texts({managed("instanceTypes: [m5.2xlarge, m5.xlarge]"), nodes}).groups.at(0);
  CHECK(mixed.node.allocatable.at("cpu") == Quantity{7910});
  CHECK(mixed.other_types.at(0).allocatable.at("cpu") == Quantity::whole(4));
  CHECK(mixed.other_types.at(0).price_per_hour == 0.192);
  CHECK(mixed.initial_nodes.at(0).kind.machine_type == "m5.xlarge");
}

}  // namespace scalerace::testing
