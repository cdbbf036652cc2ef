#pragma once

#include <optional>

#include "models/autoscaler/cluster_state_registry.h"
#include "models/autoscaler/deletion_tracker.h"

namespace scalerace::autoscaler {

// Until this time, its deletion taint keeps the node from being chosen again.
inline Time being_deleted_until(const Node& node) {
  return node.spec.tainted_since ? *node.spec.tainted_since + 5min : kLongAgo;
}

// Whether GPUs make the utilization of the group's nodes, and not cpu and memory.
inline bool judged_by_gpus(const Catalog& catalog, const Release& release, GroupId group) {
  return catalog.has_gpu(Catalog::template_shape(group)) &&
         (!release.asks_provider_for_gpus || catalog.spec(group).provider->reports_gpus);
}

double utilization(Context& context, const DrainRules& rules, cluster::Slot slot, Time now);

// Why the node is no candidate for scale-down, before any of its pods is looked at.
std::optional<NodeVerdict> unremovable_reason(Context& context, const DrainRules& rules,
                                              const ClusterStateRegistry& registry,
                                              const DeletionTracker& deletions, cluster::Slot slot, Time now);

}  // namespace scalerace::autoscaler
