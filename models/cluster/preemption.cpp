#include "models/cluster/preemption.h"

#include <algorithm>
#include <climits>

namespace scalerace::cluster {

Preemption Preemptor::plan(WorkloadId workload) {
  Preemption best;
  Cost least{INT_MAX, 0};
  for (Slot slot = 0; slot < table_.slots(); ++slot) {
    if (!table_.allows(workload, slot)) continue;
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
  Price price{catalog_.shape(workload), catalog_.priority(workload)};
  const Price* known = skip_nothing_ ? nullptr : prices_.find(slot);
  if (known != nullptr && known->shape == price.shape && known->priority == price.priority)
    return known->cost;
  if (const auto victims = victims_on(slot, workload)) {
    price.cost = {victims->empty() ? INT_MIN : catalog_.priority(victims->front().workload), victims->size()};
  }
  return prices_.note(slot, price).cost;
}

// Takes all lesser pods off the node, then gives back as many as still leave room, the greater first.
std::optional<std::vector<PodInfo>> Preemptor::victims_on(Slot slot, WorkloadId workload) const {
  const auto priority = [&](const PodInfo& pod) { return catalog_.priority(pod.workload); };
  Resources free = table_.free(slot);
  std::vector<PodInfo> lesser;
  for (const PodInfo& pod : table_[slot].pods) {
    if (catalog_.is_daemon_set(pod.workload) || priority(pod) >= catalog_.priority(workload)) continue;
    free += catalog_.request(pod.workload);
    if (!pod.terminating) lesser.push_back(pod);
  }
  if (!free.holds(catalog_.request(workload))) return std::nullopt;
  free -= catalog_.request(workload);
  std::ranges::stable_sort(lesser, std::greater{}, priority);
  std::erase_if(lesser, [&](const PodInfo& pod) {
    const bool stays = free.holds(catalog_.request(pod.workload));
    if (stays) free -= catalog_.request(pod.workload);
    return stays;
  });
  return lesser;
}

}  // namespace scalerace::cluster
