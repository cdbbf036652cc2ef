#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace scalerace::testing {

struct ScenarioOptions {
  std::string_view provider{};  // empty: from the seed
  bool faults = false;          // all are over by minute 20
  bool hpa = false;          // w0 has an HPA of 2 to 9 replicas, and a load that asks for more and for fewer
  bool constrained = false;  // groups are small and may be empty, and pods have placement rules
  bool busy = false;         // more workloads, taints, priorities, rollouts, resizes and updates
};

// A scenario of 50 minutes whose demand changes. It has the groups g0 and up, a DaemonSet, and then the
// workloads w0 and up: three of them, unless it is `busy`.
std::string random_scenario(uint64_t seed, ScenarioOptions options);

}  // namespace scalerace::testing
