#include "models/mcm/set_controller.h"

#include <algorithm>

#include "models/mcm/decisions.h"
#include "sim/sync.h"

namespace scalerace::mcm {

SetController::SetController(ManagerContext& context)
    : context_(context),
      queue_(context.program.process, context.flags.workers, [this](MachineSetId set) { return work(set); }),
      ties_(context.program.environment().random.stream("victim ties")) {
  context.sets.on_change([this](const MachineSet* before, const MachineSet* after) {
    if (before == nullptr || before->spec.replicas == after->spec.replicas) return queue_.add(after->id);
    enqueue_resize(context_.program, queue_, after->id, {after->group, Resource::kMachineSets}, after->cause);
  });
  context.machines.on_change([this](const Machine* before, const Machine* after) {
    queue_.add((after != nullptr ? after : before)->set);
  });
}

Task<> SetController::work(MachineSetId set) {
  const bool succeeded = co_await reconcile(set);
  requeue(queue_, set, succeeded);
}

// Upstream: reconcileClusterMachineSet.
Task<bool> SetController::reconcile(MachineSetId id) {
  const MachineSet* cached = context_.sets.find(id);
  const api::Reply<MachineSet> read =
      co_await context_.control.get(context_.plane.sets, id, cached != nullptr ? cached->group : GroupId{});
  if (!read.ok()) co_return false;
  const MachineSet& set = read.object;
  bool ok = true;
  if (!set.spec.finalizer) ok = co_await add_finalizer(id, set.group);
  if (!ok) co_return false;
  // Upstream: calculateMachineSetStatus. A Running machine is available at once, whatever minReadySeconds
  // says.
  const MachineTally& machines = context_.machines_by_set.of(id);
  const MachineCounts counts{machines.all.size(), machines.in(MachinePhase::kRunning)};
  const Plan plan = make_plan(set);
  if (plan.create > 0 || !plan.first.empty() || !plan.surplus.empty() || !plan.last.empty())
    ok = co_await carry_out(&set, plan);
  if (set.status.machines == counts && set.status.observed_replicas == set.spec.replicas) co_return ok;
  const bool written = co_await write_status(set, counts);
  co_return ok&& written;
}

// Upstream: addMachineSetFinalizers.
Task<bool> SetController::add_finalizer(MachineSetId id, GroupId group) {
  api::Reply<MachineSet> reply = co_await context_.control.get(context_.plane.sets, id, group);
  if (!reply.ok()) co_return false;
  reply.object.spec.finalizer = true;
  const Origin origin{kManager};
  reply = co_await context_.control.update(context_.plane.sets, reply.object, origin);
  co_return reply.ok();
}

// Upstream: the writes of manageReplicas.
Task<bool> SetController::carry_out(const MachineSet* set, Plan plan) {
  const bool first_sight = set->status.observed_replicas != set->spec.replicas;
  const MachineSetActed acted{set->group, set->id, set->spec.replicas, plan.active,
                              first_sight ? context_.program.now() - set->resized : Duration{}};
  const RecordId cause = context_.program.emit(acted, {set->cause});
  const bool cleared = co_await delete_machines(set->group, plan.first, cause);
  const bool created = co_await create_machines(set, plan.create, cause);
  const bool removed = co_await remove_machines(set, &plan, cause);
  const bool deleted = (cleared && removed) || !retries_deletions();
  co_return created&& deleted;
}

Task<bool> SetController::remove_machines(const MachineSet* set, const Plan* plan, RecordId cause) {
  bool ok = co_await delete_machines(set->group, plan->surplus, cause);
  if (ok) ok = co_await delete_machines(set->group, plan->last, cause);
  co_return ok;
}

// Upstream: slowStartBatch. The batches hold 1, 2, 4 and so on, so that an error stops it early.
Task<bool> SetController::create_machines(const MachineSet* set, int count, RecordId cause) {
  for (int batch = 1; count > 0; batch *= 2) {
    std::vector<Task<bool>> creations;
    for (int index = 0; index < batch && count > 0; ++index, --count)
      creations.push_back(create_machine(set, cause));
    const bool ok = co_await when_all(&context_.program.process, std::move(creations));
    if (!ok) co_return false;
  }
  co_return true;
}

// Upstream: CreateMachinesWithControllerRef. A timeout counts as a success.
Task<bool> SetController::create_machine(const MachineSet* set, RecordId cause) {
  const auto create = [plane = &context_.plane, id = set->id, cause] {
    return plane->create_machine(id, {kManager, {cause}});
  };
  const api::Call call{Resource::kMachines, Method::kCreate, set->group};
  const api::Response response = co_await context_.control.command(call, create);
  co_return response.ok() || response.status == Status::kTimeout;
}

// Upstream: terminateMachines.
Task<bool> SetController::delete_machines(GroupId group, std::vector<Victim> victims, RecordId cause) {
  std::vector<Task<bool>> deletions;
  deletions.reserve(victims.size());
  for (const Victim& victim : victims) deletions.push_back(delete_machine(group, victim, cause));
  return when_all(&context_.program.process, std::move(deletions));
}

// Upstream: prepareMachineForDeletion. Its Terminating status overwrites whichever stage the machine
// controller has written.
Task<bool> SetController::delete_machine(GroupId group, Victim victim, RecordId cause) {
  const Machine* cached = context_.machines.find(victim.machine);
  if (cached != nullptr && cached->deleted) co_return true;
  const Origin origin{.actor = kManager,
                      .causes = {cause, cached != nullptr ? cached->cause : RecordId{}},
                      .deletion_reason = victim.reason};
  const auto remove = [plane = &context_.plane, id = victim.machine, origin] {
    return plane->delete_machine(id, origin);
  };
  const api::Call call{Resource::kMachines, Method::kDelete, group};
  const api::Response deleted = co_await context_.control.command(call, remove);
  if (!deleted.ok()) co_return deleted.status == Status::kNotFound;
  while (true) {
    api::Reply<Machine> reply = co_await context_.control.get(context_.plane.machines, victim.machine, group);
    if (!reply.ok()) co_return reply.status == Status::kNotFound;
    if (reply.object.status.phase == MachinePhase::kTerminating &&
        reply.object.status.stage != DeletionStage::kResolveNode)
      co_return true;
    reply.object.status = {.phase = MachinePhase::kTerminating,
                           .since = context_.program.now(),
                           .unready_since = reply.object.status.unready_since};
    reply = co_await context_.control.update_status(context_.plane.machines, reply.object, origin);
    if (reply.ok()) co_return true;
  }
}

// Upstream: updateMachineSetStatus.
Task<bool> SetController::write_status(MachineSet set, MachineCounts counts) {
  const Origin origin{kManager};
  const int observed = set.spec.replicas;
  for (int attempt = 0;; ++attempt) {
    set.status.observed_replicas = observed;
    set.status.machines = counts;
    api::Reply<MachineSet> reply = co_await context_.control.update_status(context_.plane.sets, set, origin);
    if (reply.ok() || attempt == 1) co_return reply.ok();
    reply = co_await context_.control.get(context_.plane.sets, set.id, set.group);
    if (!reply.ok()) co_return false;
    set = reply.object;
  }
}

}  // namespace scalerace::mcm
