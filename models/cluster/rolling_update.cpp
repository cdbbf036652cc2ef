#include "models/cluster/rolling_update.h"

#include <algorithm>
#include <numeric>

namespace scalerace::cluster {

// Upstream: ResolveFenceposts.
RollingLimits rolling_limits(int replicas, IntOrPercent max_surge, IntOrPercent max_unavailable) {
  RollingLimits limits{replicas, max_surge.rounded_up(replicas), max_unavailable.rounded_down(replicas)};
  if (limits.surge == 0 && limits.unavailable == 0) limits.unavailable = 1;
  limits.unavailable = std::min(limits.unavailable, replicas);
  return limits;
}

int total_size(const std::vector<RollingSet>& sets) {
  return std::accumulate(sets.begin(), sets.end(), 0,
                         [](int sum, const RollingSet& set) { return sum + set.size; });
}

// Upstream: NewRSNewReplicas.
bool grow_newest(std::vector<RollingSet>& sets, RollingLimits limits, int existing) {
  int& size = sets.back().size;
  const int wanted = std::min(limits.replicas, size + std::max(0, limits.replicas + limits.surge - existing));
  return std::exchange(size, wanted) != wanted;
}

// Upstream: DeploymentController.reconcileOldReplicaSets.
bool shrink_old(std::vector<RollingSet>& sets, RollingLimits limits) {
  const int before = total_size(sets);
  const int needed = limits.replicas - limits.unavailable;
  int budget = before - needed - (sets.back().size - sets.back().available);
  if (budget <= 0) return false;
  int spare = sets.back().available - needed;
  for (size_t index = 0; index + 1 < sets.size(); ++index) {
    RollingSet& set = sets[index];
    const int unavailable = std::clamp(set.size - set.available, 0, budget);
    set.size -= unavailable;
    budget -= unavailable;
    spare += std::min(set.available, set.size);
  }
  for (size_t index = 0; index + 1 < sets.size() && spare > 0; ++index) {
    const int taken = std::min(sets[index].size, spare);
    sets[index].size -= taken;
    spare -= taken;
  }
  return total_size(sets) != before;
}

// Upstream: DeploymentController.scale.
void rescale(std::vector<RollingSet>& sets, RollingLimits limits) {
  std::vector<RollingSet*> active;
  for (RollingSet& set : sets) {
    if (set.size > 0) active.push_back(&set);
  }
  if (active.size() <= 1) {
    (active.empty() ? sets.back() : *active.front()).size = limits.replicas;
    return;
  }
  const int allowed = limits.replicas > 0 ? limits.replicas + limits.surge : 0;
  int left = allowed - total_size(sets);
  // The largest first; among equals the newer when growing, and the older when shrinking.
  if (left > 0) std::ranges::reverse(active);
  std::ranges::stable_sort(active, std::greater{}, &RollingSet::size);
  for (RollingSet* set : active) {
    if (left == 0) break;
    const int64_t before = std::max(1, set->sized_for);
    const auto step =
        static_cast<int>((2 * int64_t{set->size} * allowed + before) / (2 * before)) - set->size;
    const int taken = left > 0 ? std::min(step, left) : std::max(step, left);
    set->size += taken;
    left -= taken;
  }
  active.front()->size = std::max(0, active.front()->size + left);
}

}  // namespace scalerace::cluster
