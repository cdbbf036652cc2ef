#pragma once

#include <optional>
#include <string_view>

#include "models/objects/quantity.h"

namespace scalerace {

// A row of machine_types.tsv.
struct MachineType {
  std::string_view cloud;  // `aws`, `azure` or `gce`
  ResourceList capacity;   // the advertised cpu, memory and GPUs
  bool is_arm = false;
  int interfaces = 0;                    // on AWS: the network interfaces that pods can use
  int addresses = 0;                     // of each interface
  std::optional<double> price_per_hour;  // on demand, in US dollars
};

// Letter case does not count. Empty for a type that is neither in the table nor a custom one of GCE.
std::optional<MachineType> find_machine_type(std::string_view name);

// The region and the date of a cloud's prices: `us-east-1, 2026-07-20`.
std::string_view origin_of_prices(std::string_view cloud);

// Also for a type that is newer than the table.
bool is_arm(std::string_view name);

}  // namespace scalerace
