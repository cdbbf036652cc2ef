#include "models/mcm/ledger_provider.h"

namespace scalerace::mcm {

LedgerProvider::LedgerProvider(const ProviderHost& host, ControlPlane& plane, cluster::Cluster& cluster)
    : McmProvider(host, plane),
      cluster_(cluster),
      locks_(host.program.environment().catalog.groups().size(), Mutex(host.program.process)) {}

// Upstream: nodeGroup.Refresh.
Task<bool> LedgerProvider::refresh_groups() {
  for (const GroupId group : managed_) {
    if (deployment(group).spec.ledger.empty()) continue;
    const Machines recorded = recorded_in(group);
    co_await cordon(group, recorded);
  }
  co_return true;
}

// Upstream: the tests in ForceDeleteNodes. Its test for scale-down-disabled never holds here: it looks at the
// Node as it was when the autoscaler chose it, and an annotated Node is not chosen.
bool LedgerProvider::can_remove(MachineId id) const {
  const Machine* machine = machines_.find(id);
  return machine != nullptr && !machine->deleted && machine->status.phase != MachinePhase::kFailed;
}

// Upstream: nodeGroup.deleteMachines.
Task<Outcome> LedgerProvider::delete_machines(GroupId group, Machines machines, Origin origin) {
  if (machines.empty()) co_return Outcome::kOk;
  Task<Outcome> task = with_lock(group, record_and_cordon(group, machines, origin));
  co_return co_await task;
}

Task<Outcome> LedgerProvider::record_and_cordon(GroupId group, Machines machines, Origin origin) {
  if (deployment(group).status.rolling) co_return Outcome::kRollingUpdate;
  const Outcome outcome = co_await scale_down(group, machines, origin);
  if (outcome == Outcome::kOk) co_await cordon(group, machines);
  co_return outcome;
}

RemovalAnswer LedgerProvider::plan_removal(const RemovalQuestion& question, const Machines& machines) const {
  const RemovalAnswer answer = subtract_unrecorded(question, machines);
  return answer.replicas < 0 ? RemovalAnswer{question.replicas} : answer;
}

// Upstream: AcquireScalingMutex.
Task<Outcome> LedgerProvider::with_lock(GroupId group, Task<Outcome> task) {
  return locks_[group.index()].hold_for(std::move(task));
}

// Upstream: cordonNodes. Errors are ignored.
Task<> LedgerProvider::cordon(GroupId group, Machines nodes) {
  const Origin origin{host_.program.actor, {target_cause(group)}};
  for (const MachineId id : nodes) {
    const Node* cached = host_.nodes.find(id);
    if (cached == nullptr || cached->spec.cordoned || cached->spec.scale_down_disabled) continue;
    Node node = *cached;
    node.spec.cordoned = node.spec.cordoned_by_scaler = true;
    co_await host_.client.update(cluster_.nodes.store(), node, origin);
  }
}

}  // namespace scalerace::mcm
