#include "models/autoscaler/removal_simulator.h"

#include <algorithm>

namespace scalerace::autoscaler {

void RemovalSimulator::begin_loop() {
  rules_.restore_budgets();
  searched_ = false;
}

bool RemovalSimulator::is_empty(cluster::Slot slot) const {
  const cluster::ClusterSnapshot& table = context_.view.table();
  return !table.has_guests(slot) && std::ranges::none_of(table[slot].pods, [&](const cluster::PodInfo& pod) {
    return rules_.must_move(pod, table[slot].node);
  });
}

std::optional<Blocker> RemovalSimulator::simulate(cluster::Slot slot, Loop& loop) {
  cluster::ClusterSnapshot& table = context_.view.table();
  destinations_.clear();
  table.list_pods(slot, pods_);
  rules_.keep_those_to_move(pods_, table[slot].node);
  std::optional<Blocker> blocker = rules_.blocker(pods_, loop.now);
  if (blocker) return blocker;

  const size_t mark = table.trial_mark();
  table.try_removing_node(slot);
  for (cluster::PodInfo& pod : pods_) {
    if (move(pod, loop.random)) continue;
    blocker = {NodeVerdict::kNoPlaceToMove, pod.workload};
    break;
  }
  if (blocker || !context_.release.planner) {
    table.take_back_to(mark);
  } else {
    rules_.spend_budgets(pods_);
  }
  return blocker;
}

// Its destination of the last loop comes first. Then the planner goes round, and legacy starts anywhere.
bool RemovalSimulator::move(cluster::PodInfo& pod, Random& random) {
  cluster::ClusterSnapshot& table = context_.view.table();
  cluster::Slot slot = table.slot_of(pod.hint);
  if (slot == cluster::kNoSlot || !table.fits(pod.workload, slot)) {
    searched_ = true;
    if (!context_.release.planner)
      next_start_ = static_cast<cluster::Slot>(random.below(static_cast<uint64_t>(table.slots())));
    slot = table.find(pod.workload, next_start_,
                      [&](cluster::Slot found) { return table[found].node.id.valid(); });
    if (slot == cluster::kNoSlot) return false;
    next_start_ = slot + 1;
    pod.hint = table[slot].node.id;
    table.set_hint(pod);
  }
  table.try_placing(slot, pod);
  destinations_.push_back(pod.hint);
  return true;
}

}  // namespace scalerace::autoscaler
