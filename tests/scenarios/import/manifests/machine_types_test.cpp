#include "scenarios/import/manifests/machine_types.h"

#include <doctest/doctest.h>

#include "tests/scenarios/import/manifests/loading.h"

namespace scalerace::testing {

TEST_CASE("a machine type's name gives its size") {
  const std::vector<std::pair<std::string, std::string>> sizes{
      {"m5.large", "cpu=2 memory=8Gi"},
      {"c6i.4xlarge", "cpu=16 memory=32Gi"},
      {"r7g.medium", "cpu=1 memory=8Gi"},
      {"m7i-flex.xlarge", "cpu=4 memory=16Gi"},
      {"c5n.large", "cpu=2 memory=5376Mi"},
      {"t3.small", "cpu=2 memory=2Gi"},
      {"t2.micro", "cpu=1 memory=1Gi"},
      {"t4g.2xlarge", "cpu=8 memory=32Gi"},
      {"Standard_D8s_v5", "cpu=8 memory=32Gi"},
      {"Standard_D4lds_v5", "cpu=4 memory=8Gi"},
      {"Standard_E16_v3", "cpu=16 memory=128Gi"},
      {"Standard_F8s_v2", "cpu=8 memory=16Gi"},
      {"n2-highmem-8", "cpu=8 memory=64Gi"},
      {"n1-standard-4", "cpu=4 memory=15Gi"},
      {"Standard_DS3_v2", "cpu=4 memory=14Gi"},
      {"g5.xlarge", "cpu=4 memory=16Gi nvidia.com/gpu=1"},
      {"c5n.9xlarge", "cpu=36 memory=96Gi"},
      {"n2-highmem-128", "cpu=128 memory=864Gi"},
      {"Standard_E64s_v3", "cpu=64 memory=432Gi"},
      {"Standard_E64s_v4", "cpu=64 memory=504Gi"},
      {"Standard_E96as_v4", "cpu=96 memory=672Gi"},
      {"Standard_E96s_v5", "cpu=96 memory=672Gi"},
      {"Standard_E32ps_v5", "cpu=32 memory=208Gi"},
      {"Standard_E96s_v6", "cpu=96 memory=768Gi"}};
  for (const auto& size : sizes) {
    CAPTURE(size.first);
    CHECK(amounts_of(machine_capacity(size.first).value_or(ResourceList())) == size.second);
  }
}

TEST_CASE("a name that follows no rule gives no size") {
  for (const char* name :
       {"", ".", "g1a.8d", "m5.metal", "m3.large", "m1.large", "g5.12xlarge", "m5.99999999999xlarge",
        "Standard_DS12_v2", "Standard_E8-4s_v3", "e2-medium", "n2-custom-4"}) {
    CAPTURE(name);
    CHECK_FALSE(machine_capacity(name));
  }
}

TEST_CASE("each provider's kubelet reserves its share") {
  CHECK(amounts_of(*machine_allocatable("m5.large", Provider::kMcm)) == "cpu=1920m memory=7068Mi pods=110");
  // A real EKS node of this type has 7910m, 30398Mi and 58 pods.
  CHECK(amounts_of(*machine_allocatable("m6gd.2xlarge", Provider::kAwsAsg)) ==
        "cpu=7910m memory=30464Mi pods=58");
}

TEST_CASE("an AWS type has the pods that EKS lists for it") {
  const std::vector<std::pair<std::string, int>> types{
      {"m5.large", 29},     {"m4.large", 20},    {"t3a.small", 8},    {"t2.xlarge", 44},
      {"g4dn.4xlarge", 29}, {"g5.4xlarge", 234}, {"c5.18xlarge", 737}};
  for (const auto& type : types) {
    CAPTURE(type.first);
    CHECK(machine_allocatable(type.first, Provider::kAwsAsg)->at("pods") == Quantity::whole(type.second));
  }
}

TEST_CASE("a name tells an Arm machine") {
  for (const char* name : {"m6g.large", "a1.large", "Standard_D4ps_v5", "t2a-standard-4"})
    CHECK(is_arm(name));
  for (const char* name : {"", "g5.xlarge", "Standard_D4s_v5", "n2-standard-4"}) CHECK_FALSE(is_arm(name));
}

TEST_CASE("a scenario's machine type fills in only what its node leaves out") {
  const Scenario scenario =
      load_texts({}, {"nodeGroups=[{name: a, max: 2, machineType: m5.xlarge, node: {pods: 20}}]"});
  CHECK(amounts_of(scenario.groups.at(0).node.allocatable) == "cpu=3920m memory=15260Mi pods=20");
}

}  // namespace scalerace::testing
