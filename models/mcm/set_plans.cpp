#include <algorithm>
#include <tuple>

#include "models/mcm/set_controller.h"
#include "sim/ensure.h"

// What a MachineSet's pass decides, from the live set and the cached machines.
namespace scalerace::mcm {
namespace {

// Upstream: the phase priorities in ActiveMachines.Less. The lowest is deleted first.
int deletion_rank(MachinePhase phase) {
  switch (phase) {
    case MachinePhase::kTerminating: return 0;
    case MachinePhase::kNew: return 1;
    case MachinePhase::kFailed: return 2;
    case MachinePhase::kCrashLoopBackOff: return 3;
    case MachinePhase::kUnknown: return 4;
    case MachinePhase::kPending: return 5;
    case MachinePhase::kRunning: break;
  }
  return 6;
}

}  // namespace

// Upstream: the decisions of manageReplicas. The deletion timestamp is not consulted: only the phase makes a
// machine inactive.
SetController::Plan SetController::make_plan(const MachineSet& set) const {
  const Release& release = context_.release;
  const MachineTally& machines = context_.machines_by_set.of(set.id);
  Plan plan{.active = machines.active()};
  if (release.counts_failed) plan.active += machines.failed.size();
  if (release.counts_terminating) plan.active += machines.in(MachinePhase::kTerminating);
  if (!release.counts_failed) {
    for (const MachineId machine : machines.failed) plan.first.push_back({machine, DeletionReason::kFailed});
  }
  if (release.deletes_marked_at_once) {
    for (const MachineId machine : machines.marked) plan.first.push_back({machine, DeletionReason::kNamed});
    plan.active -= machines.marked.size();
  }
  const int surplus = plan.active - set.spec.replicas;
  plan.create = set.spec.frozen ? 0 : std::clamp(-surplus, 0, kBurstReplicas);
  if (surplus > 0) plan.surplus = pick_victims(set, surplus, plan.first, release.counts_failed);
  if (surplus >= 0 && release.counts_failed) add_stale_machines(set, plan.surplus);
  return plan;
}

// Upstream: getMachinesMarkedForDeletion and uniqueMachines. These and the Failed ones go with the surplus.
void SetController::add_stale_machines(const MachineSet& set, std::vector<Victim>& victims) const {
  const auto add = [&](MachineId machine, DeletionReason reason) {
    if (std::ssize(victims) < kBurstReplicas && std::ranges::count(victims, machine, &Victim::machine) == 0)
      victims.push_back({machine, reason});
  };
  const MachineTally& machines = context_.machines_by_set.of(set.id);
  for (const MachineId machine : machines.marked) {
    if (context_.machines.at(machine).spec.marked_at.value_or(kNever) <= set.spec.scaler_stamp)
      add(machine, DeletionReason::kNamed);
  }
  for (const MachineId machine : machines.failed) add(machine, DeletionReason::kFailed);
}

// Upstream: ActiveMachines.Less. The lowest priority first, then the least useful phase, then the oldest.
// Priority only orders them: the count decides how many are deleted.
std::vector<MachineId> SetController::first_to_go(std::vector<MachineView> machines, int count) const {
  if (std::ranges::count(machines, true, &MachineView::marked) >= count)
    std::erase_if(machines, [](const MachineView& machine) { return !machine.marked; });
  std::vector<std::tuple<bool, Time, int, Time, uint64_t, MachineId>> ranked;
  ranked.reserve(machines.size());
  for (const MachineView& machine : machines) {
    const bool by_mark = machine.marked && context_.release.deletes_marked_up_to_stamp;
    const Time marked_at =
        by_mark ? context_.machines.at(machine.id).spec.marked_at.value_or(kNever) : kNever;
    const uint64_t tie = ties_.stream(machine.id.index()).next();
    ranked.emplace_back(!machine.marked, marked_at, deletion_rank(machine.phase), machine.created, tie,
                        machine.id);
  }
  std::ranges::partial_sort(ranked, ranked.begin() + count);
  std::vector<MachineId> chosen(static_cast<size_t>(count));
  for (size_t index = 0; index < chosen.size(); ++index) chosen[index] = std::get<MachineId>(ranked[index]);
  return chosen;
}

// Upstream: getMachinesToDelete.
std::vector<SetController::Victim> SetController::pick_victims(const MachineSet& set, int surplus,
                                                               const std::vector<Victim>& taken,
                                                               bool also_inactive) const {
  const int count = std::min(surplus, kBurstReplicas);
  VictimsQuestion question{set.group, count};
  IdSet<MachineId> excluded;
  for (const Victim& victim : taken) excluded.insert(victim.machine);
  const std::vector<MachineId> left = context_.machines_by_set.of(set.id).all.without(excluded);
  question.machines.reserve(left.size());
  for (const MachineId id : left) {
    const Machine& machine = context_.machines.at(id);
    const bool counted = machine.status.phase == MachinePhase::kFailed || context_.release.counts_terminating;
    if (machine.active() || (also_inactive && counted)) question.machines.push_back(machine.view());
  }
  ensure(count <= std::ssize(question.machines), "a MachineSet has the machines that it counts as surplus");
  std::optional<std::vector<MachineId>> chosen = context_.program.environment().policy.victims(question);
  if (!chosen) chosen = first_to_go(std::move(question.machines), count);
  std::vector<Victim> victims;
  for (const MachineId id : *chosen) {
    const Machine& machine = context_.machines.at(id);
    DeletionReason reason = set.spec.outdated ? DeletionReason::kRollout : DeletionReason::kSurplus;
    if (machine.status.phase == MachinePhase::kFailed) reason = DeletionReason::kFailed;
    victims.push_back({id, machine.spec.marked ? DeletionReason::kNamed : reason});
  }
  return victims;
}

}  // namespace scalerace::mcm
