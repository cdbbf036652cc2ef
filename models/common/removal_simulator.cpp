#include "models/common/removal_simulator.h"

#include <algorithm>

#include "models/cluster/filters.h"

namespace scalerace {

void RemovalSimulator::begin_loop() {
  rules_.restore_budgets();
  searched_ = false;
}

bool RemovalSimulator::is_empty(cluster::Slot slot) const {
  return !snapshot_.has_simulated_pods(slot) &&
         std::ranges::none_of(snapshot_[slot].pods, [&](const cluster::PodInfo& pod) {
           return rules_.must_move(pod, snapshot_[slot].node);
         });
}

// Upstream: RemovalSimulator.SimulateNodeRemoval.
std::optional<BlockingPod> RemovalSimulator::simulate(cluster::Slot slot, Time now, Random& random) {
  ensure(snapshot_[slot].present, "only a node that is in the snapshot is removed from it");
  destinations_.clear();
  snapshot_.list_pods(slot, pods_);
  rules_.keep_pods_to_move(pods_, snapshot_[slot].node);
  std::optional<BlockingPod> blocker = rules_.blocking_pod(pods_, now);
  if (blocker) return blocker;

  const size_t mark = snapshot_.checkpoint();
  snapshot_.try_removing_node(slot);
  for (cluster::PodInfo& pod : pods_) {
    if (move(pod, random)) continue;
    blocker = {BlockingReason::kNoPlaceToMovePods, pod.workload};
    break;
  }
  if (blocker || !options_.persist) {
    snapshot_.revert_to(mark);
  } else {
    rules_.spend_budgets(pods_);
  }
  return blocker;
}

// Upstream: HintingSimulator.TrySchedulePods.
// The pod's destination in the last loop is tried first.
bool RemovalSimulator::move(cluster::PodInfo& pod, Random& random) {
  cluster::Slot slot = snapshot_.slot_of(pod.hint);
  if (slot == cluster::kNoSlot || !fits(snapshot_, pod, slot)) {
    searched_ = true;
    if (options_.random_start)
      next_start_ = static_cast<cluster::Slot>(random.below(static_cast<uint64_t>(snapshot_.slots())));
    slot = snapshot_.with_room().find_from(next_start_, [&](cluster::Slot other) {
      return fits(snapshot_, pod, other) && snapshot_[other].node.id.valid();
    });
    if (slot == cluster::kNoSlot) return false;
    next_start_ = slot + 1;
    pod.hint = snapshot_[slot].node.id;
    snapshot_.set_hint(pod);
  }
  snapshot_.try_placing(slot, pod);
  destinations_.push_back(pod.hint);
  return true;
}

}  // namespace scalerace
