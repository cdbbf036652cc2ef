#include "models/mcm/machine_context.h"

// Between Pending, Running, Unknown and Failed.
namespace scalerace::mcm {
namespace {

// Upstream: tryMarkingMachineFailed and canMarkMachineFailed. Machines are replaced one at a time, and only
// while all others in the group are Running or Unknown.
Task<Duration> fail_unhealthy(MachineContext* context, Machine machine, RecordId cause) {
  const MachineTally& group = context->machines_by_group.of(machine.group);
  const bool busy = group.in(MachinePhase::kRunning) + group.in(MachinePhase::kUnknown) < group.all.size() ||
                    context->failing.contains(machine.group);
  if (busy && context->release.one_health_replacement_at_a_time) co_return context->release.short_retry;
  context->failing.insert(machine.group);
  const Duration wait =
      co_await context->enter_phase(machine, MachinePhase::kFailed, MachineContext::kIdle, cause);
  // The lock is held until the cache can show the change.
  co_await context->program.process.sleep(1s);
  context->failing.erase(machine.group);
  co_return wait;
}

}  // namespace

// Upstream: reconcileMachineHealth.
Task<Duration> health_step(MachineContext* context, Machine machine) {
  const Node* node = context->nodes.find(machine.id);
  const bool healthy = node != nullptr && node->status.ready;
  const RecordId cause = node != nullptr ? node->cause : RecordId{};
  const MachinePhase phase = machine.status.phase;
  const bool from_start = phase == MachinePhase::kPending && context->release.times_creation_from_start;
  const Duration lasted = context->program.now() - (from_start ? machine.created : machine.status.since);

  if (phase == MachinePhase::kRunning) {
    if (healthy) co_return MachineContext::kIdle;
    if (node != nullptr) machine.status.unready_since = node->status.ready_changed;
    co_return co_await context->enter_phase(machine, MachinePhase::kUnknown, context->release.short_retry,
                                            cause);
  }
  if (healthy && !node->status.starting)
    co_return co_await context->enter_phase(machine, MachinePhase::kRunning, context->release.short_retry);
  if (phase == MachinePhase::kPending && lasted > context->flags_of(machine).creation_timeout) {
    co_return co_await context->enter_phase(machine, MachinePhase::kFailed, MachineContext::kIdle);
  }
  if (phase == MachinePhase::kUnknown && lasted > context->flags_of(machine).health_timeout) {
    co_return co_await fail_unhealthy(context, machine, cause);
  }
  co_return MachineContext::kHealthPoll;
}

}  // namespace scalerace::mcm
