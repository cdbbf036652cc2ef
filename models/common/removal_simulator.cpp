#include "models/common/removal_simulator.h"

#include <algorithm>

#include "models/cluster/filters.h"

namespace scalerace {

void RemovalSimulator::begin_loop(std::vector<MachineId> leaving) {
  rules_.restore_budgets();
  leaving_ = std::move(leaving);
  next_start_ = cluster::kNoSlot;
  settled_ = true;
}

bool RemovalSimulator::is_empty(cluster::Slot slot, Time now) const {
  return !snapshot_.has_simulated_pods(slot) &&
         std::ranges::none_of(snapshot_[slot].pods,
                              [&](const cluster::PodInfo& pod) { return rules_.must_move(pod, now); });
}

// Upstream: RemovalSimulator.SimulateNodeRemoval, findPlaceFor and replaceWithTaintedGhostNode.
std::optional<BlockingPod> RemovalSimulator::simulate(cluster::Slot slot, Time now, Random& random) {
  ensure(snapshot_[slot].present, "only a node that is in the snapshot is removed from it");
  destinations_.clear();
  snapshot_.list_pods(slot, pods_);
  rules_.keep_pods_to_move(pods_, now);
  std::optional<BlockingPod> blocker = rules_.blocking_pod(pods_, now);
  if (blocker) return blocker;

  const size_t mark = snapshot_.checkpoint();
  const bool ghost = options_.remnant == Remnant::kTaintedDomain;
  StateTaints taints = snapshot_.state_taints(slot);
  if (ghost) taints |= kToBeDeletedTaint;
  snapshot_.try_removing_node(slot);
  if (options_.remnant != Remnant::kNothing) snapshot_.try_counting_domain(slot, taints, +1);
  // The pods come from a Go map. This takes no draw from `random`, because a settled loop may be skipped.
  if (pods_.size() > 1) random.stream(static_cast<uint64_t>(slot)).shuffle(pods_);
  for (cluster::PodInfo& pod : pods_) {
    if (move(pod, random)) continue;
    blocker = {BlockingReason::kNoPlaceToMovePods, pod.workload};
    break;
  }
  if (blocker || !options_.persist) {
    snapshot_.revert_to(mark);
    return blocker;
  }
  if (ghost) snapshot_.try_counting_domain(slot, taints, -1);
  risky_ = !rules_.spend_budgets(pods_);
  settled_ = settled_ && !risky_;
  return std::nullopt;
}

bool RemovalSimulator::accepts(const cluster::PodInfo& pod, cluster::Slot slot) const {
  if (!fits(snapshot_, pod, slot)) return false;
  const MachineId node = snapshot_[slot].node.id;
  return node.valid() && std::ranges::find(leaving_, node) == leaving_.end();
}

// Upstream: HintingSimulator.TrySchedulePods.
// The pod's destination in the last loop is tried first. The list of nodes is made from a Go map in each
// loop, so a loop's first search starts anywhere.
bool RemovalSimulator::move(cluster::PodInfo& pod, Random& random) {
  // Topology rules depend on the order, and a terminating pod stops counting after a while.
  if ((needs_pod_filters(snapshot_, pod) && snapshot_.catalog().rules().of(pod.workload).depends_on_pods()) ||
      pod.terminating)
    settled_ = false;
  cluster::Slot slot = snapshot_.slot_of(pod.hint);
  if (slot == cluster::kNoSlot || !accepts(pod, slot)) {
    settled_ = false;
    if (options_.random_start || next_start_ == cluster::kNoSlot)
      next_start_ = static_cast<cluster::Slot>(random.below(static_cast<uint64_t>(snapshot_.slots())));
    slot = snapshot_.with_room().find_from(next_start_,
                                           [&](cluster::Slot other) { return accepts(pod, other); });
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
