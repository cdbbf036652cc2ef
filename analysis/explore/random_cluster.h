#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/time.h"

namespace scalerace::explore {

struct ClusterOptions {
  std::string_view provider{};  // empty: from the seed
  Duration duration = 50min;    // the demand changes in the first 25 minutes
  bool hpa = false;          // w0 has an HPA of 2 to 9 replicas, and a load that asks for more and for fewer
  bool constrained = false;  // groups are small and may be empty, and pods have placement rules
  bool busy = false;     // more workloads, flags, taints, priorities, rollouts, resizes, cordons and updates
  bool crowded = false;  // 80 small workloads
};

// The argument of --provider. Throws InputError.
std::string parse_provider(const std::string& text);

// A scenario without faults, as YAML. It has the groups g0 and up, a DaemonSet, and then the workloads w0 and
// up: three of them, unless it is `busy` or `crowded`. `explore` and the property tests both draw from it.
std::string random_cluster(uint64_t seed, ClusterOptions options);

}  // namespace scalerace::explore
