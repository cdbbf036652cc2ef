#include "models/cluster/filters.h"

#include <algorithm>

namespace scalerace::cluster::filters {
namespace {

// Terminating pods still count for host ports and affinity, and a nominated pod holds its place.
bool is_violated(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot, const Exclusion& rule) {
  return snapshot.spread().tally(rule.pods, pod.revision, slot, snapshot.shape(slot)).all > 0;
}

bool passes_exclusions(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot, bool of_ports) {
  return std::ranges::none_of(
      snapshot.catalog().rules().of(pod.workload).exclusions, [&](const Exclusion& rule) {
        return (rule.source == Exclusion::kHostPort) == of_ports && is_violated(snapshot, pod, slot, rule);
      });
}

}  // namespace

bool node_ports(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  return passes_exclusions(snapshot, pod, slot, true);
}

bool pod_anti_affinity(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  return passes_exclusions(snapshot, pod, slot, false);
}

const Exclusion* first_violated(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  for (const Exclusion& rule : snapshot.catalog().rules().of(pod.workload).exclusions) {
    if (is_violated(snapshot, pod, slot, rule)) return &rule;
  }
  return nullptr;
}

// Upstream: satisfyPodAffinity. The first of a set of pods that want each other may go anywhere.
bool pod_affinity(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  const PlacementRules& all = snapshot.catalog().rules();
  const PodRules& rules = all.of(pod.workload);
  const ShapeId shape = snapshot.shape(slot);
  bool pods_exist = true;
  bool is_first = rules.meets_own_affinity;
  for (const PodCount& term : rules.affinity) {
    if (all.topologies().domain(all.counter(term.counter).topology, shape) == kNoDomain) return false;
    pods_exist = pods_exist && snapshot.spread().tally(term, pod.revision, slot, shape).bound() > 0;
    is_first = is_first && snapshot.spread().counts(term.counter, pod.revision).in_domains().bound() == 0;
  }
  return pods_exist || is_first;
}

const SpreadRule* first_skewed(const ClusterSnapshot& snapshot, const PodInfo& pod, Slot slot) {
  const PlacementRules& all = snapshot.catalog().rules();
  const PodSpread& spread = snapshot.spread();
  const ShapeId shape = snapshot.shape(slot);
  for (const SpreadRule& rule : all.of(pod.workload).spread) {
    const TopologyId topology = all.counter(rule.counter).topology;
    const int domain = all.topologies().domain(topology, shape);
    if (domain == kNoDomain) return &rule;
    const PodSpread::Domains& domains = spread.domains(pod.workload, pod.revision, rule);
    const int emptiest = domains.count < rule.min_domains ? 0 : domains.emptiest;
    const Tally here = spread.tally(rule.counter, pod.revision, slot, shape);
    const int pods =
        here.nominated + (topology == kByHostname ? here.live : domains.pods[static_cast<size_t>(domain)]);
    if (pods + int{rule.counts_itself} - emptiest > rule.max_skew) return &rule;
  }
  return nullptr;
}

}  // namespace scalerace::cluster::filters
