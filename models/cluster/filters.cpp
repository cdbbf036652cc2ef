#include "models/cluster/filters.h"

#include <algorithm>

namespace scalerace::cluster::filters {

// Terminating pods still count for anti-affinity.
bool inter_pod_affinity(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  const auto violated = [&](const AntiAffinity& rule) {
    return !rule.weight &&
           snapshot.spread().tally(pod.workload, rule.topology, slot, snapshot.shape(slot)).all > 0;
  };
  return std::ranges::none_of(snapshot.catalog().spec(pod.workload).affinity.anti, violated);
}

bool pod_topology_spread(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  const PodSpread& spread = snapshot.spread();
  const ShapeId shape = snapshot.shape(slot);
  const auto violated = [&](const SpreadConstraint& rule) {
    if (!rule.required) return false;
    if (rule.topology == Topology::kZone && snapshot.catalog().zone(shape) < 0) return true;
    const PodSpread::Domains& domains = spread.domains(pod.workload, rule);
    const int emptiest = domains.count < rule.min_domains ? 0 : domains.emptiest;
    const int pods = rule.topology == Topology::kZone
                         ? domains.in_zone[static_cast<size_t>(snapshot.catalog().zone(shape))]
                         : spread.tally(pod.workload, rule.topology, slot, shape).live;
    return pods + 1 - emptiest > rule.max_skew;
  };
  return std::ranges::none_of(snapshot.catalog().spec(pod.workload).spread, violated);
}

}  // namespace scalerace::cluster::filters
