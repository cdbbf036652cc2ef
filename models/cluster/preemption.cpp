#include "models/cluster/preemption.h"

#include <algorithm>
#include <climits>

#include "models/cluster/filters.h"

namespace scalerace::cluster {

// Upstream: Evaluator.Preempt and pickOneNodeForPreemption.
Preemption Preemptor::plan(const PodInfo& pod) {
  const bool by_rules = victims_affect_rules(pod.workload);
  Preemption best;
  Cost least{INT_MAX, 0};
  for (Slot slot = 0; slot < snapshot_.slots(); ++slot) {
    if (!passes_node_filters(snapshot_, pod, slot) ||
        (!by_rules && !passes_pod_filters(snapshot_, pod, slot)))
      continue;
    const std::optional<Cost> cost =
        by_rules ? cost_of(victims_on(slot, pod, true)) : cost_on(slot, pod.workload);
    if (!cost || *cost >= least) continue;
    least = *cost;
    best.slot = slot;
  }
  if (best.slot == kNoSlot) return best;
  for (const PodInfo& victim : victims_on(best.slot, pod, by_rules).value_or(std::vector<PodInfo>{}))
    best.victims.push_back(victim.pod);
  return best;
}

std::optional<Preemptor::Cost> Preemptor::cost_on(Slot slot, WorkloadId workload) {
  CachedCost fresh{catalog_.equivalence_class(workload), catalog_.priority(workload)};
  const CachedCost* known = costs_.find(slot);
  if (known != nullptr && known->equivalence_class == fresh.equivalence_class &&
      known->priority == fresh.priority)
    return known->cost;
  fresh.cost = cost_of(victims_on(slot, {.workload = workload}, false));
  return costs_.note(slot, fresh).cost;
}

std::optional<Preemptor::Cost> Preemptor::cost_of(const std::optional<std::vector<PodInfo>>& victims) const {
  if (!victims) return std::nullopt;
  return Cost{victims->empty() ? INT_MIN : catalog_.priority(victims->front().workload), victims->size()};
}

// Whether a rule of these pods counts pods of lower priority.
bool Preemptor::victims_affect_rules(WorkloadId workload) const {
  const PodRules& rules = catalog_.rules().of(workload);
  const auto counts_lower = [&](CounterId counter) {
    return catalog_.rules().counter(counter).lowest_priority < catalog_.priority(workload);
  };
  return std::ranges::any_of(rules.exclusions, counts_lower,
                             [](const Exclusion& rule) { return rule.pods.counter; }) ||
         std::ranges::any_of(rules.affinity, counts_lower, &PodCount::counter) ||
         std::ranges::any_of(rules.spread, counts_lower, &SpreadRule::counter);
}

// Upstream: DefaultPreemption.SelectVictimsOnNode.
// It removes all lower-priority pods, then puts back those that still fit, the highest priority first.
std::optional<std::vector<PodInfo>> Preemptor::victims_on(Slot slot, const PodInfo& pod, bool by_rules) {
  const auto priority = [&](const PodInfo& one) { return catalog_.priority(one.workload); };
  const size_t mark = snapshot_.checkpoint();
  Resources free = snapshot_.free(slot);
  const auto count = [&](const PodInfo& other, int sign) {
    sign > 0 ? free -= catalog_.request(other.workload) : free += catalog_.request(other.workload);
    if (by_rules) snapshot_.try_counting_pod(slot, other, sign);
  };
  const auto pod_fits = [&] {
    return free.holds(catalog_.request(pod.workload)) &&
           (!by_rules || passes_pod_filters(snapshot_, pod, slot));
  };
  std::vector<PodInfo> lower;
  for (const PodInfo& other : snapshot_[slot].pods) {
    if (catalog_.is_daemon_set(other.workload) || priority(other) >= priority(pod)) continue;
    count(other, -1);
    if (!other.terminating) lower.push_back(other);
  }
  std::optional<std::vector<PodInfo>> victims;
  if (pod_fits()) {
    std::ranges::stable_sort(lower, std::greater{}, priority);
    std::erase_if(lower, [&](const PodInfo& other) {
      count(other, +1);
      const bool stays = pod_fits();
      if (!stays) count(other, -1);
      return stays;
    });
    victims = std::move(lower);
  }
  snapshot_.revert_to(mark);
  return victims;
}

}  // namespace scalerace::cluster
