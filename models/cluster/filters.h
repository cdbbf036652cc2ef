#pragma once

#include "models/cluster/cluster_snapshot.h"

// kube-scheduler's filter plugins, under their own names. Each is true if it lets the pod onto the node.
// The scheduler, preemption and the autoscalers' simulations all place pods through these.
namespace scalerace::cluster {
namespace filters {

// This also covers a node that is not Ready, and leaves a tolerated cordon to the next filter. It must run
// before the filters that read the node's shape, because a node that is not present may have none.
inline bool node_unschedulable(const ClusterSnapshot& snapshot, const PodInfo& /*pod*/, Slot slot) {
  return snapshot.schedulable(slot);
}

inline bool taint_toleration(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  const Match& match = snapshot.catalog().match(pod.workload, snapshot.shape(slot));
  return match.tolerated && match.tolerates(snapshot.state_taints(slot)) &&
         (!snapshot.has_startup_taints(slot) || match.tolerates_startup);
}

inline bool node_affinity(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  return snapshot.catalog().match(pod.workload, snapshot.shape(slot)).selected;
}

inline bool node_resources_fit(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  return snapshot.free(slot).holds(snapshot.catalog().request(pod.workload));
}

bool inter_pod_affinity(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot);
bool pod_topology_spread(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot);

}  // namespace filters

// The filters that read only the Node and the pod's equivalence class, so that their answer can be cached.
inline bool passes_node_filters(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  return filters::node_unschedulable(snapshot, pod, slot) && filters::taint_toleration(snapshot, pod, slot) &&
         filters::node_affinity(snapshot, pod, slot);
}

// Upstream: the plugins' PreFilter, which skips a filter that has nothing to check for this pod.
inline bool needs_pod_filters(const ClusterSnapshot& snapshot, const PodInfo& pod) {
  return snapshot.spread().has_hard_rules(pod.workload);
}

// The filters that depend on the individual pod or on other nodes. Their answer is not cached by node.
inline bool passes_pod_filters(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  return !needs_pod_filters(snapshot, pod) || (filters::inter_pod_affinity(snapshot, pod, slot) &&
                                               filters::pod_topology_spread(snapshot, pod, slot));
}

// Upstream: RunFilterPlugins.
inline bool fits(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  return filters::node_resources_fit(snapshot, pod, slot) && passes_node_filters(snapshot, pod, slot) &&
         passes_pod_filters(snapshot, pod, slot);
}

// The first node from `start` on, wrapping around, that the pod fits; or kNoSlot.
inline Slot find_node(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot start) {
  return snapshot.with_room().find_from(start, [&](Slot slot) { return fits(snapshot, pod, slot); });
}

}  // namespace scalerace::cluster
