#include "models/cluster/requests.h"
#include "models/mcm/machine_context.h"

// The stages of a deletion: one write for each, and a pause between them.
namespace scalerace::mcm {
namespace {

Task<Duration> enter_stage(MachineContext* context, const Machine& machine, DeletionStage stage) {
  const Machine::Status status{
      .phase = MachinePhase::kTerminating, .since = context->program.now(), .stage = stage};
  return context->write_status(machine, status, context->release.short_retry);
}

// With no VM this returns at once, so a stage repeated from a stale cache does not take its time twice.
Task<> delete_vm(MachineContext* context, Machine machine) {
  cluster::Cloud& cloud = context->cluster.cloud;
  if (!cloud.exists(machine.id)) co_return;
  co_await context->program.process.sleep(cloud.draw_delete_time(machine.group));
  cloud.terminate(machine.id, machine.cause);
}

Task<bool> delete_node_object(MachineContext* context, Machine machine) {
  const Origin origin{kMachineController, {machine.cause}};
  const api::Response response =
      co_await cluster::delete_node(context->target, context->cluster, machine.id, machine.group, origin);
  co_return response.ok() || response.status == Status::kNotFound;
}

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

Task<Duration> delete_step(MachineContext* context, Machine machine) {
  const DeletionStage stage =
      machine.status.phase == MachinePhase::kTerminating ? machine.status.stage : DeletionStage::kNone;
  if (stage == DeletionStage::kRemoveFinalizer) co_return co_await remove_finalizer(context, machine);
  bool done = true;
  if (stage == DeletionStage::kDrain) done = co_await drain(context, machine);
  if (stage == DeletionStage::kDeleteVm) co_await delete_vm(context, machine);
  if (stage == DeletionStage::kDeleteNode) done = co_await delete_node_object(context, machine);
  if (!done) co_return context->release.short_retry;
  co_return co_await enter_stage(context, machine, static_cast<DeletionStage>(static_cast<int>(stage) + 1));
}

}  // namespace scalerace::mcm
