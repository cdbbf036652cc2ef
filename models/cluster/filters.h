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

bool node_ports(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot);

// It covers VolumeZone too.
inline bool volume_binding(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  return snapshot.volumes().allow(pod.workload, pod.ordinal, snapshot.shape(slot));
}

// The constraint that the pod would break there, if any.
const SpreadRule* first_skewed(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot);
inline bool pod_topology_spread(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  return first_skewed(snapshot, pod, slot) == nullptr;
}

// The two halves of InterPodAffinity. Anti-affinity is the pod's own, and that of the pods that are there.
bool pod_affinity(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot);
bool pod_anti_affinity(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot);

// The host port or anti-affinity that keeps the pod off the node, if any does.
const Exclusion* first_violated(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot);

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
  if (!needs_pod_filters(snapshot, pod)) return true;
  const PodRules& rules = snapshot.catalog().rules().of(pod.workload);
  return (rules.claims.empty() || filters::volume_binding(snapshot, pod, slot)) &&
         (rules.spread.empty() || filters::pod_topology_spread(snapshot, pod, slot)) &&
         (rules.exclusions.empty() || filters::first_violated(snapshot, pod, slot) == nullptr) &&
         (rules.affinity.empty() || filters::pod_affinity(snapshot, pod, slot));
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
