#pragma once

#include <optional>
#include <string_view>

#include "models/objects/node_group_spec.h"

namespace scalerace {

// What a kubelet keeps from pods. The initial values are Gardener's.
struct KubeletReserve {
  Quantity cpu{80};
  Quantity memory = Quantity::whole(int64_t{1} << 30);
  Quantity eviction_memory = Quantity::whole(int64_t{100} << 20);
  int eviction_percent = 0;  // of the memory, where the threshold is given so
  int max_pods = 110;
};

// The advertised cpu, memory and GPUs of an AWS, Azure or GCP machine type, by the rules of its name.
// Empty if the name follows none that is known.
std::optional<ResourceList> machine_capacity(std::string_view machine_type);

bool is_arm(std::string_view machine_type);

ResourceList less_reserve(ResourceList capacity, const KubeletReserve& reserve);

// An estimate of a node's allocatable cpu, memory, pods and GPUs: by Gardener's reservations on `mcm`, by
// EKS's on `aws-asg`. Empty as for machine_capacity.
std::optional<ResourceList> machine_allocatable(std::string_view machine_type, Provider provider,
                                                std::optional<int> max_pods = std::nullopt);

}  // namespace scalerace
