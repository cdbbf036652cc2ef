#include "models/cluster/preemption.h"

#include <algorithm>
#include <climits>
#include <optional>

namespace scalerace::cluster {
namespace {

// Takes all lesser pods off the node, then gives back as many as still leave room, the greater first.
std::optional<std::vector<Resident>> victims_on(const Catalog& catalog, const NodeTable& table, Slot slot,
                                                WorkloadId workload) {
  const auto priority = [&](const Resident& pod) { return catalog.spec(pod.workload).priority; };
  Resources free = table.free(slot);
  std::vector<Resident> lesser;
  for (const Resident& pod : table[slot].pods) {
    if (catalog.is_daemon_set(pod.workload) || priority(pod) >= catalog.spec(workload).priority) continue;
    free += catalog.request(pod.workload);
    if (!pod.terminating) lesser.push_back(pod);
  }
  if (!free.holds(catalog.request(workload))) return std::nullopt;
  free -= catalog.request(workload);
  std::ranges::stable_sort(lesser, std::greater{}, priority);
  std::erase_if(lesser, [&](const Resident& pod) {
    const bool stays = free.holds(catalog.request(pod.workload));
    if (stays) free -= catalog.request(pod.workload);
    return stays;
  });
  return lesser;
}

}  // namespace

Preemption plan_preemption(const Catalog& catalog, const NodeTable& table, WorkloadId workload) {
  Preemption best;
  std::pair<int, size_t> least_cost{INT_MAX, 0};
  for (Slot slot = 0; slot < table.slots(); ++slot) {
    if (!table.allows(workload, slot)) continue;
    const auto victims = victims_on(catalog, table, slot, workload);
    if (!victims) continue;
    const int highest = victims->empty() ? INT_MIN : catalog.spec(victims->front().workload).priority;
    const std::pair cost{highest, victims->size()};
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = {slot, {}};
    for (const Resident& victim : *victims) best.victims.push_back(victim.pod);
  }
  return best;
}

}  // namespace scalerace::cluster
