#pragma once

#include "models/api/client.h"
#include "models/mcm/control_plane.h"
#include "models/mcm/machine_index.h"
#include "models/mcm/settings.h"

namespace scalerace::mcm {

// What the machine controller's flows share. Each flow takes one step, and returns when to come again.
struct MachineContext {
  static constexpr Duration kConflictRetry = 200ms;
  static constexpr Duration kHealthPoll = 1min;
  static constexpr Duration kMediumRetry = 3min;
  static constexpr Duration kLongRetry = 10min;
  static constexpr Duration kIdle = kNever;  // a real idle pass finds nothing and sends nothing

  MachineContext(api::Program& host, const Settings& given, ControlPlane& objects, cluster::Cluster& real)
      : program(host),
        settings(given),
        release(release_for(given.version,
                            host.environment().policy.removal_protocol().value_or(RemovalProtocol{}))),
        plane(objects),
        cluster(real),
        control(host, "control", given.machine_controller_flags.client),
        target(host, "target", given.machine_controller_flags.client),
        machines(host, objects.machines),
        nodes(host, real.nodes.store()),
        machines_by_group(machines, &Machine::group) {}

  const GroupFlags& flags_of(const Machine& machine) const {
    return mcm::flags_of(program.environment().catalog.spec(machine.group), settings);
  }

  // `after` is the wait that follows a success.
  Duration retry_for(Status status, Duration after) const {
    if (status == Status::kOk) return after;
    return status == Status::kConflict && !release.wakes_on_any_write ? kConflictRetry : release.short_retry;
  }

  // Upstream: machineStatusUpdate.
  Task<Duration> write_status(Machine machine, Machine::Status status, Duration after, RecordId cause = {}) {
    machine.status = status;
    const Origin origin{kMachineController, {cause, machine.cause}};
    const api::Reply<Machine> written = co_await control.update_status(plane.machines, machine, origin);
    co_return retry_for(written.status, after);
  }
  Task<Duration> enter_phase(const Machine& machine, MachinePhase phase, Duration after,
                             RecordId cause = {}) {
    const Time unready_since = phase == MachinePhase::kRunning ? kNever : machine.status.unready_since;
    return write_status(machine, {.phase = phase, .since = program.now(), .unready_since = unready_since},
                        after, cause);
  }

  api::Program& program;
  const Settings& settings;
  const Release release;
  ControlPlane& plane;
  cluster::Cluster& cluster;
  api::Client control;
  api::Client target;
  api::Informer<Machine> machines;
  api::Informer<Node> nodes;
  MachineIndex<GroupId> machines_by_group;
  IdSet<GroupId> failing;  // a health replacement of theirs is being written
};

Task<Duration> create_step(MachineContext* context, Machine machine);
Task<Duration> health_step(MachineContext* context, Machine machine);
Task<Duration> delete_step(MachineContext* context, Machine machine);
// True once the node is cordoned and its pods are gone.
Task<bool> drain(MachineContext* context, Machine machine);

}  // namespace scalerace::mcm
