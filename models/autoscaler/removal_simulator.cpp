#include "models/autoscaler/removal_simulator.h"

#include <algorithm>

namespace scalerace::autoscaler {

void RemovalSimulator::begin_loop() {
  rules_.restore_budgets();
  searched_ = false;
}

int RemovalSimulator::pods_to_move(cluster::Slot slot) const {
  const cluster::NodeTable::Entry& entry = context_.view.table()[slot];
  return static_cast<int>(std::ranges::count_if(
      entry.pods, [&](const cluster::Resident& pod) { return rules_.must_move(pod, entry.node); }));
}

std::optional<Blocker> RemovalSimulator::simulate(cluster::Slot slot, Loop& loop) {
  cluster::NodeTable& table = context_.view.table();
  const cluster::NodeTable::Entry& entry = table[slot];
  destinations_.clear();
  std::optional<Blocker> blocker = rules_.blocker(entry.pods, entry.node, loop.now);
  if (blocker) return blocker;

  const size_t mark = table.trial_mark();
  table.try_removing_node(slot);
  for (const cluster::Resident& pod : entry.pods) {
    if (!rules_.must_move(pod, entry.node) || move(pod, loop.random)) continue;
    blocker = {NodeVerdict::kNoPlaceToMove, pod.workload};
    break;
  }
  if (blocker || !context_.release.planner) {
    table.take_back_to(mark);
  } else {
    rules_.spend_budgets(entry.pods, entry.node);
  }
  return blocker;
}

// Its destination of the last loop comes first. Then the planner goes round, and legacy starts anywhere.
bool RemovalSimulator::move(const cluster::Resident& pod, Random& random) {
  cluster::NodeTable& table = context_.view.table();
  MachineId no_hint;
  MachineId& hint = pod.pod.valid() ? context_.view.hint(pod.pod) : no_hint;
  cluster::Slot slot = table.slot_of(hint);
  if (slot == cluster::kNoSlot || !table.fits(pod.workload, slot)) {
    searched_ = true;
    if (!context_.release.planner)
      next_start_ = static_cast<cluster::Slot>(random.below(static_cast<uint64_t>(table.slots())));
    slot = table.find(pod.workload, next_start_,
                      [&](cluster::Slot found) { return table[found].node.id.valid(); });
    if (slot == cluster::kNoSlot) return false;
    next_start_ = slot + 1;
    hint = table[slot].node.id;
  }
  table.try_placing(slot, {pod.pod, pod.workload});
  destinations_.push_back(hint);
  return true;
}

}  // namespace scalerace::autoscaler
