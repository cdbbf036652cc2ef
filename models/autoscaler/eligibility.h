#pragma once

#include <optional>

#include "models/autoscaler/cluster_state_registry.h"
#include "models/autoscaler/deletion_tracker.h"

namespace scalerace::autoscaler {

// Until this time, its deletion taint keeps the node from being chosen again.
inline Time being_deleted_until(const Node& node) {
  return node.spec.tainted_since ? *node.spec.tainted_since + 5min : kLongAgo;
}

double utilization(Context& context, cluster::Slot slot);

// Why the node is no candidate for scale-down, before any of its pods is looked at.
std::optional<NodeVerdict> unremovable_reason(Context& context, const ClusterStateRegistry& registry,
                                              const DeletionTracker& deletions, cluster::Slot slot, Time now);

}  // namespace scalerace::autoscaler
