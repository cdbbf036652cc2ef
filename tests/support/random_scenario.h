#pragma once

#include "analysis/explore/random_cluster.h"

namespace scalerace::testing {

// The cluster that `explore` would generate, with up to four of its faults. All are over by minute 20.
std::string random_cluster_with_faults(uint64_t seed, explore::ClusterOptions options);

}  // namespace scalerace::testing
