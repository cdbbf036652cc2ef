#include "models/mcm/machine_context.h"

// From a new Machine object to Pending.
namespace scalerace::mcm {
namespace {

constexpr Duration kFirstBackoff = 5ms;

// Upstream: addMachineFinalizers and updateLabels.
Task<Duration> write_spec(MachineContext* context, Machine machine, Duration after) {
  const Origin origin{kMachineController};
  const api::Reply<Machine> written =
      co_await context->control.update(context->plane.machines, machine, origin);
  co_return context->retry_for(written.status, after);
}

// Upstream: machineCreateErrorHandler and getCreateFailurePhase. The creation timeout counts from the
// object's creation here, and is tested only when an attempt fails.
Task<Duration> report_create_error(MachineContext* context, const Machine& machine, RecordId fault) {
  const Time now = context->program.now();
  const bool timed_out = now - machine.created > context->flags_of(machine).creation_timeout;
  const Machine::Status status{timed_out ? MachinePhase::kFailed : MachinePhase::kCrashLoopBackOff, now,
                               true};
  Duration retry = context->settings.machine_controller_flags.out_of_capacity_retry;
  if (retry == 0s) retry = MachineContext::kLongRetry;
  if (!context->release.waits_long_for_capacity) retry = MachineContext::kMediumRetry;
  return context->write_status(machine, status, retry, fault);
}

// Upstream: getBootstrapTokenOrCreateIfNotExist.
Task<bool> make_bootstrap_token(MachineContext* context, GroupId group) {
  for (const Method method : {Method::kGet, Method::kCreate}) {
    const api::Call call{Resource::kSecrets, method, group};
    const api::Response response = co_await context->target.touch(call);
    if (!response.ok()) co_return false;
  }
  co_return true;
}

}  // namespace

// Upstream: triggerCreationFlow.
Task<Duration> create_step(MachineContext* context, Machine machine) {
  if (!std::exchange(machine.spec.finalizer, true)) {
    // Without the pause, the queue retries it as it does an error.
    const Duration pause =
        context->release.pauses_after_finalizer ? context->release.short_retry : kFirstBackoff;
    co_return co_await write_spec(context, machine, pause);
  }
  const bool has_token = co_await make_bootstrap_token(context, machine.group);
  if (!has_token) co_return context->release.short_retry;

  cluster::Cloud& cloud = context->cluster.cloud;
  if (!cloud.exists(machine.id) && !machine.spec.has_provider_id) {
    context->program.emit(record::CloudCalled{machine.group});
    // A failed call to the cloud takes as long as a successful one.
    co_await context->program.process.sleep(cloud.draw_create_time(machine.group));
    if (const Fault* fault = cloud.suffers(machine.group, CloudFaultMode::kOutOfCapacity)) {
      co_return co_await report_create_error(context, machine, fault->began);
    }
    cloud.launch(machine.id, machine.group, machine.cause);
  }
  if (!std::exchange(machine.spec.has_provider_id, true))
    co_return co_await write_spec(context, machine, context->release.short_retry);
  co_return co_await context->enter_phase(machine, MachinePhase::kPending, context->release.short_retry);
}

}  // namespace scalerace::mcm
