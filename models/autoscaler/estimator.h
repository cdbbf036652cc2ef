#pragma once

#include <vector>

#include "models/autoscaler/pending_pods.h"

namespace scalerace::autoscaler {

struct Estimate {
  int nodes = 0;
  std::vector<Need> placed;
};

// Whether topology rules let the pod onto a new node of the group.
bool fits_new_node(cluster::ClusterSnapshot& snapshot, WorkloadId workload, GroupId group);

// Packs the pods, the largest first, onto as few new nodes of the group as it takes, up to `max_nodes`.
Estimate estimate_nodes(Context& context, GroupId group, std::vector<Need> needs, int max_nodes);

}  // namespace scalerace::autoscaler
