#pragma once

#include <vector>

#include "models/autoscaler/pending_pods.h"

namespace scalerace::autoscaler {

struct Estimate {
  int nodes = 0;
  std::vector<Need> placed;
};

// Whether its rules and volumes let the pod onto such a new node.
bool fits_new_node(cluster::ClusterSnapshot& snapshot, PodClass pods, const NodeTemplate& node);

// Packs the pods, the largest first, onto as few such new nodes as it takes, up to `max_nodes`. Pods of equal
// size stay in the given order.
Estimate estimate_nodes(Context& context, const NodeTemplate& node, std::vector<Need> needs, int max_nodes);

}  // namespace scalerace::autoscaler
