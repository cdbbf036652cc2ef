#include "models/cluster/preemption.h"

#include <algorithm>
#include <climits>

#include "models/cluster/filters.h"

namespace scalerace::cluster {

// Upstream: Evaluator.Preempt and pickOneNodeForPreemption.
Preemption Preemptor::plan(const PodInfo& pod) {
  const WorkloadId workload = pod.workload;
  Preemption best;
  Cost least{INT_MAX, 0};
  for (Slot slot = 0; slot < snapshot_.slots(); ++slot) {
    if (!passes_node_filters(snapshot_, pod, slot) || !passes_pod_filters(snapshot_, pod, slot)) continue;
    const std::optional<Cost> cost = cost_on(slot, workload);
    if (!cost || *cost >= least) continue;
    least = *cost;
    best.slot = slot;
  }
  if (best.slot == kNoSlot) return best;
  for (const PodInfo& victim : victims_on(best.slot, workload).value_or(std::vector<PodInfo>{}))
    best.victims.push_back(victim.pod);
  return best;
}

std::optional<Preemptor::Cost> Preemptor::cost_on(Slot slot, WorkloadId workload) {
  CachedCost fresh{catalog_.equivalence_class(workload), catalog_.priority(workload)};
  const CachedCost* known = costs_.find(slot);
  if (known != nullptr && known->equivalence_class == fresh.equivalence_class &&
      known->priority == fresh.priority)
    return known->cost;
  if (const auto victims = victims_on(slot, workload)) {
    fresh.cost = {victims->empty() ? INT_MIN : catalog_.priority(victims->front().workload), victims->size()};
  }
  return costs_.note(slot, fresh).cost;
}

// Upstream: DefaultPreemption.SelectVictimsOnNode.
// It removes all lower-priority pods, then puts back those that still fit, the highest priority first.
std::optional<std::vector<PodInfo>> Preemptor::victims_on(Slot slot, WorkloadId workload) const {
  const auto priority = [&](const PodInfo& pod) { return catalog_.priority(pod.workload); };
  Resources free = snapshot_.free(slot);
  std::vector<PodInfo> victims;
  for (const PodInfo& pod : snapshot_[slot].pods) {
    if (catalog_.is_daemon_set(pod.workload) || priority(pod) >= catalog_.priority(workload)) continue;
    free += catalog_.request(pod.workload);
    if (!pod.terminating) victims.push_back(pod);
  }
  if (!free.holds(catalog_.request(workload))) return std::nullopt;
  free -= catalog_.request(workload);
  std::ranges::stable_sort(victims, std::greater{}, priority);
  std::erase_if(victims, [&](const PodInfo& pod) {
    const bool stays = free.holds(catalog_.request(pod.workload));
    if (stays) free -= catalog_.request(pod.workload);
    return stays;
  });
  return victims;
}

}  // namespace scalerace::cluster
