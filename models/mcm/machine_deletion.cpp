#include "models/cluster/requests.h"
#include "models/mcm/machine_context.h"
#include "sim/ensure.h"

// The stages of a deletion: one write for each, and a pause between them.
namespace scalerace::mcm {
namespace {

Task<Duration> enter_stage(MachineContext* context, const Machine& machine, DeletionStage stage) {
  const Machine::Status status{.phase = MachinePhase::kTerminating,
                               .since = context->program.now(),
                               .stage = stage,
                               .unready_since = machine.status.unready_since};
  return context->write_status(machine, status, context->release.short_retry);
}

// Upstream: deleteVM. With no VM this returns at once, so a stage repeated from a stale cache does not take
// its time twice.
Task<> delete_vm(MachineContext* context, Machine machine) {
  cluster::Cloud& cloud = context->cluster.cloud;
  if (!cloud.exists(machine.id)) co_return;
  context->program.emit(record::CloudCalled{machine.group});
  co_await context->program.process.sleep(cloud.draw_delete_time(machine.group));
  cloud.terminate(machine.id, machine.cause);
}

// Upstream: deleteNodeObject.
Task<bool> delete_node_object(MachineContext* context, Machine machine) {
  const Origin origin{kMachineController, {machine.cause}};
  const api::Response response =
      co_await cluster::delete_node(context->target, context->cluster, machine.id, machine.group, origin);
  co_return response.ok() || response.status == Status::kNotFound;
}

// Upstream: deleteMachineFinalizers.
Task<Duration> remove_finalizer(MachineContext* context, Machine machine) {
  const auto remove = [plane = &context->plane, id = machine.id, version = machine.version,
                       cause = machine.cause] {
    return plane->remove_finalizer(id, version, {kMachineController, {cause}});
  };
  const api::Call call{Resource::kMachines, Method::kUpdate, machine.group};
  const api::Response response = co_await context->control.command(call, remove);
  co_return context->retry_for(response.status, MachineContext::kIdle);
}

}  // namespace

// Upstream: triggerDeletionFlow.
Task<Duration> delete_step(MachineContext* context, Machine machine) {
  using enum DeletionStage;
  ensure(machine.deleted.has_value(), "only a Machine with a deletion timestamp is drained and terminated");
  bool done = true;
  DeletionStage next = kNone;
  switch (machine.status.phase == MachinePhase::kTerminating ? machine.status.stage : kNone) {
    case kNone: next = kResolveNode; break;
    case kResolveNode: next = kDrain; break;
    case kDrain:
      done = co_await drain(context, machine);
      next = kDeleteVm;
      break;
    case kDeleteVm:
      co_await delete_vm(context, machine);
      next = kDeleteNode;
      break;
    case kDeleteNode:
      done = co_await delete_node_object(context, machine);
      next = kRemoveFinalizer;
      break;
    case kRemoveFinalizer: co_return co_await remove_finalizer(context, machine);
  }
  if (!done) co_return context->release.short_retry;
  co_return co_await enter_stage(context, machine, next);
}

}  // namespace scalerace::mcm
