#include <algorithm>

#include "models/mcm/provider.h"

namespace scalerace::mcm {
namespace {

// Up to autoscaler 1.30.1, a removal gives its Machines the lowest priority and then lowers the replicas.
// Nothing ties the two writes together.
class MarksProvider final : public McmProvider {
 public:
  using McmProvider::McmProvider;

 private:
  // Upstream: McmManager.Refresh.
  Task<bool> refresh_groups() override {
    bool ok = true;
    for (const GroupId group : managed_) {
      if (ok && release_.resets_marks && !machines_by_group_.of(group).marked.empty())
        ok = co_await reset_surplus_marks(group);
    }
    co_return ok;
  }

  // Upstream: MachineDeployment.Refresh. It unmarks the newest of the marked machines that the replicas do
  // not account for. A mark whose decrement is still to come looks just like one that was left over.
  Task<bool> reset_surplus_marks(GroupId group) {
    const MachineTally& machines = machines_by_group_.of(group);
    if (deployment(group).status.rolling) co_return true;
    Machines marked = machines.marked.list();
    const int surplus =
        std::clamp(target(group) - (machines.all.size() - machines.marked.size()), 0, machines.marked.size());
    std::ranges::stable_sort(marked, std::greater{}, [&](MachineId id) { return machines_.at(id).created; });
    marked.resize(static_cast<size_t>(surplus));
    bool all_reset = true;
    for (const MachineId machine : marked) {
      const Write once{group, {host_.program.actor}, host_.program.now() + 10s, kLongAgo};
      const bool reset = co_await set_mark(machine, false, once);
      all_reset = all_reset && reset;
    }
    co_return all_reset;
  }

  // Upstream: isMachineFailedOrTerminating.
  bool can_remove(MachineId id) const override {
    const Machine* machine = machines_.find(id);
    return machine != nullptr && !machine->deleted &&
           !(release_.skips_failed && machine->status.phase == MachinePhase::kFailed);
  }

  // Upstream: DeleteMachines and prioritizeMachinesForDeletion. A machine that is already marked needs no
  // write, but is still counted.
  Task<Outcome> delete_machines(GroupId group, Machines machines, Origin origin) override {
    if (release_.roll_guard && deployment(group).status.rolling) co_return Outcome::kRollingUpdate;
    if (machines.empty()) co_return Outcome::kOk;
    for (const MachineId machine : machines) {
      const Write marking = begin_write(group, origin);
      const bool marked = co_await set_mark(machine, true, marking);
      if (!marked) co_return Outcome::kApiError;
    }
    const Outcome outcome = co_await scale_down(group, machines, origin);
    if (outcome == Outcome::kOk || !release_.resets_marks) co_return outcome;
    Write once = begin_write(group, origin);
    once.give_up = kLongAgo;
    for (const MachineId machine : machines) co_await set_mark(machine, false, once);
    co_return outcome;
  }

  RemovalAnswer plan_removal(const RemovalQuestion& question, const Machines& machines) const override {
    return {subtract_unrecorded(question, machines).replicas};
  }

  // Upstream: updateAnnotationOnMachine.
  Task<bool> set_mark(MachineId machine, bool marked, Write write) {
    while (true) {
      const Machine* cached = machines_.find(machine);
      if (cached == nullptr || cached->spec.marked == marked) co_return true;
      Machine wanted = *cached;
      wanted.spec.marked = marked;
      const api::Reply<Machine> written =
          co_await control_.update(plane_.machines, wanted, write.origin, write.deadline);
      if (written.ok()) co_return true;
      const api::Response failure{written.status, written.record};
      const bool again = co_await pause_for_retry(&write, failure);
      if (!again) co_return false;
    }
  }
};

}  // namespace

std::unique_ptr<NodeProvider> make_marks_provider(const ProviderHost& host, ControlPlane& plane) {
  return std::make_unique<MarksProvider>(host, plane);
}

}  // namespace scalerace::mcm
