#pragma once

#include <map>
#include <optional>
#include <string>

#include "import/manifests/machines/machine_types.h"
#include "models/objects/node_group_spec.h"

namespace scalerace {

// What manifests say about how much of a machine its pods get. The rest is left to the provider's defaults.
struct KubeletSettings {
  struct Threshold {
    Quantity amount;
    double percent = 0;  // of the capacity
  };

  ResourceList kube_reserved;
  ResourceList system_reserved;
  std::map<std::string, Threshold> eviction_hard;  // by resource
  std::optional<int> max_pods;
  std::optional<Quantity> disk;

  // On EKS.
  bool has_custom_ami = false;     // a managed group then leaves the AMI's pod limit alone
  bool prefix_delegation = false;  // of the VPC CNI
  bool custom_networking = false;
  bool is_bottlerocket = false;
};

// The part of `machine` that pods can request: by Gardener's defaults on `mcm`, by the EKS AMI's on
// `aws-asg`. `is_managed` is for a managed node group of EKS.
ResourceList allocatable_of(const MachineType& machine, Provider provider, bool is_managed,
                            const KubeletSettings& settings);

}  // namespace scalerace
