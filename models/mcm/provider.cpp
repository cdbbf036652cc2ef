#include "models/mcm/provider.h"

#include <algorithm>

#include "sim/ensure.h"

namespace scalerace::mcm {
namespace {

constexpr Duration kRetryEvery = 5s;
constexpr Duration kRetryFor = 60s;

WriteOutcome outcome_of(Status status) {
  if (status == Status::kOk) return WriteOutcome::kOk;
  return status == Status::kConflict ? WriteOutcome::kConflict : WriteOutcome::kUnknown;
}

}  // namespace

McmProvider::McmProvider(const ProviderHost& host, ControlPlane& plane)
    : NodeProvider(host),
      host_(host),
      plane_(plane),
      control_(host.program, "control", host.control_client),
      deployments_(host.program, plane.deployments),
      machines_(host.program, plane.machines),
      machines_by_group_(machines_, &Machine::group) {
  const Catalog& catalog = host.program.environment().catalog;
  for (const GroupId group : plane.groups_by_name()) {
    (catalog.spec(group).autoscaled ? managed_ : unlisted_).push_back(group);
  }
  if (host.reads_live)
    live_.emplace(plane, catalog.groups().size(), managed_, [this](GroupId group) { note_change(group); });
  deployments_.on_change([this](const MachineDeployment* before, const MachineDeployment* after) {
    if (before->spec.replicas != after->spec.replicas) note_change(after->id);
  });
  machines_.on_change([this](const Machine* before, const Machine* after) {
    note_change((after != nullptr ? after : before)->group);
  });
}

// Upstream: mcmCloudProvider.Refresh, which starts with checkMCMAvailableReplicas.
Task<bool> McmProvider::refresh() {
  if (release_.resets_marks && !host_.program.server.available(kManager)) co_return false;
  bool ok = true;
  if (live_) ok = co_await live_->refresh(&control_);
  if (ok) ok = co_await refresh_groups();
  co_return ok;
}

// Upstream: getNodeGroup, as MixedTemplateNodeInfoProvider.Process calls it for each Ready, schedulable node.
bool McmProvider::fails_on_a_node() const {
  if (!release_.fails_on_unlisted_nodes) return false;
  return std::ranges::any_of(unlisted_, [this](GroupId group) {
    return std::ranges::any_of(machines_by_group_.of(group).all, [this](MachineId id) {
      const Node* node = host_.nodes.find(id);
      return node != nullptr && node->status.ready && !node->spec.cordoned;
    });
  });
}

// Upstream: getMachineNamesTriggeredForDeletion. A release that writes bare names does not recognise one to
// which MCM has added a time.
McmProvider::Machines McmProvider::names_in(const Ledger& ledger) const {
  Machines names;
  for (const LedgerEntry& entry : ledger) {
    if (stamps_ || entry.recorded == kNever) names.push_back(entry.machine);
  }
  return names;
}

GroupStatus McmProvider::status(GroupId group) const {
  GroupStatus status{.generation = deployment(group).generation,
                     .observed_generation = deployment(group).status.observed_generation};
  for (const MachineId id : machines_by_group_.of(group).all) {
    const Machine& machine = machines_.at(id);
    if (machine.deleted) continue;
    ++status.replicas;
    if (machine.status.phase == MachinePhase::kRunning) ++status.ready_replicas;
  }
  return status;
}

bool McmProvider::marked(GroupId group, MachineId machine) const {
  const Machine* cached = machines_.find(machine);
  return (cached != nullptr && (cached->spec.marked || cached->deleted)) ||
         find_entry(deployment(group).spec.ledger, machine) != nullptr;
}

// Upstream: GetInstancesForMachineDeployment. Terminating machines are listed too.
std::vector<Instance> McmProvider::instances(GroupId group) const {
  std::vector<Instance> listed;
  if (live_ && live_->of(group).deployment) {
    listed = live_->of(group).instances;
  } else {
    listed.reserve(machines_by_group_.of(group).all.list().size());
    for (const MachineId id : machines_by_group_.of(group).all) listed.push_back(machines_.at(id).instance());
  }
  if (release_.reports_errors) return listed;
  for (Instance& instance : listed) instance.errored = false;
  return listed;
}

// Upstream: GetMachineDeploymentForMachine.
bool McmProvider::knows(GroupId group, const Instance& instance) const {
  return machines_.find(instance.machine) != nullptr ||
         (live_ && live_->of(group).staying.contains(instance.machine));
}

std::vector<MachineId> McmProvider::irregular(GroupId group, const IdSet<MachineId>& nodes) const {
  return nodes.without(live_ ? live_->of(group).staying : machines_by_group_.of(group).all);
}

bool McmProvider::departing(GroupId group, MachineId machine) const {
  return live_ && !live_->of(group).staying.contains(machine);
}

// Upstream: IncreaseSize.
Task<Outcome> McmProvider::increase_size(GroupId group, int delta, Origin origin) {
  const int from = target(group);
  if (from + delta > host_.program.environment().catalog.spec(group).max) co_return Outcome::kAboveMaximum;
  co_return co_await set_replicas(group, from, from + delta, origin);
}

// Upstream: DecreaseTargetSize.
Task<Outcome> McmProvider::decrease_target_size(GroupId group, int delta, Origin origin) {
  return set_replicas(group, target(group), std::max(0, target(group) - delta), origin);
}

// Upstream: DeleteNodes. The minimum is tested once, whatever the size of the batch. So is whether each
// machine can still be removed.
Task<Outcome> McmProvider::delete_nodes(GroupId group, std::vector<Instance> instances, Origin origin) {
  if (target(group) <= host_.program.environment().catalog.spec(group).min) co_return Outcome::kAtMinimum;
  co_return co_await force_delete_nodes(group, instances, origin);
}

// Upstream: ForceDeleteNodes.
Task<Outcome> McmProvider::force_delete_nodes(GroupId group, std::vector<Instance> instances, Origin origin) {
  Machines machines;
  for (const Instance& instance : instances) {
    if (can_remove(instance.machine)) machines.push_back(instance.machine);
  }
  co_return co_await delete_machines(group, machines, origin);
}

// Upstream: SetMachineDeploymentSize. Every attempt writes the same absolute number, so a repeat is harmless.
Task<Outcome> McmProvider::set_replicas(GroupId group, int from, int to, const Origin& origin) {
  const auto resize = [this, from, to](Read& state) -> std::optional<Outcome> {
    if (drops_resize(from, state.deployment.spec.replicas)) return Outcome::kOk;
    MachineDeployment::Spec& spec = state.deployment.spec;
    if (host_.protocol.record_scale_ups && to > spec.replicas) {
      record_scale_up(spec.scale_ups, {to - spec.replicas, host_.program.now()},
                      host_.max_node_provision_time(state.deployment.id));
    }
    spec.replicas = to;
    return std::nullopt;
  };
  return with_lock(group, update_with_retries(begin_write(group, origin), {}, resize));
}

// Upstream: scaleDownMachineDeployment. Each attempt reads the replicas again and subtracts from them, so a
// write whose reply was lost is applied twice, unless a ledger still shows its names.
Task<Outcome> McmProvider::scale_down(GroupId group, const Machines& machines, const Origin& origin) {
  return update_with_retries(begin_write(group, origin), machines,
                             [this, machines](Read& state) { return prepare_removal(state, machines); });
}

std::optional<Outcome> McmProvider::prepare_removal(Read& state, const Machines& machines) {
  Environment& environment = host_.program.environment();
  const GroupId group = state.deployment.id;
  MachineDeployment::Spec& spec = state.deployment.spec;
  const RemovalQuestion question{group,         spec.replicas,         environment.catalog.spec(group).min,
                                 state.attempt, names_in(spec.ledger), std::move(state.machines)};
  std::optional<RemovalAnswer> answer = environment.policy.removal(question);
  if (!answer) answer = plan_removal(question, machines);
  ensure(answer->replicas <= spec.replicas, "a removal never raises the replicas");
  if (answer->replicas < 0) return Outcome::kRejected;
  if (answer->replicas == spec.replicas && answer->record.empty()) return outcome_without_write(question);
  const Time stamp = std::chrono::floor<std::chrono::seconds>(host_.program.now());
  spec.replicas = answer->replicas;
  for (const MachineId machine : answer->record) spec.ledger.push_back({machine, stamps_ ? stamp : kNever});
  if (stamps_ && !answer->record.empty()) spec.scaler_stamp = stamp;
  return std::nullopt;
}

RemovalAnswer McmProvider::subtract_unrecorded(const RemovalQuestion& question, const Machines& machines) {
  RemovalAnswer answer{question.replicas};
  for (const MachineId machine : machines) {
    if (std::ranges::count(question.recorded, machine) > 0) continue;
    --answer.replicas;
    answer.record.push_back(machine);
  }
  return answer;
}

// Upstream reads its listers, which may be stale.
Task<api::Reply<McmProvider::Read>> McmProvider::read(const Write* write, const Machines* machines) {
  api::Reply<Read> state;
  state.object.deployment = deployments_.at(write->group);
  for (const MachineId id : *machines) {
    if (const Machine* cached = machines_.find(id)) state.object.machines.push_back(cached->view());
  }
  co_return state;
}

Task<Outcome> McmProvider::update_with_retries(Write write, Machines machines, Edit edit) {
  for (int attempt = 1;; ++attempt) {
    api::Reply<Read> state = co_await read(&write, &machines);
    api::Response failure{state.status, state.record};
    if (state.ok()) {
      state.object.attempt = attempt;
      const int from = state.object.deployment.spec.replicas;
      if (const std::optional<Outcome> outcome = edit(state.object)) co_return *outcome;
      const api::Reply<MachineDeployment> written =
          co_await control_.update(plane_.deployments, state.object.deployment, write.origin, write.deadline);
      host_.program.environment().policy.written(
          {write.group, from, state.object.deployment.spec.replicas, outcome_of(written.status)});
      if (written.ok() && live_) live_->note(written.object);
      if (written.ok()) co_return Outcome::kOk;
      failure = {written.status, written.record};
    }
    const bool again = co_await pause_for_retry(&write, failure);
    if (!again) co_return Outcome::kApiError;
  }
}

McmProvider::Write McmProvider::begin_write(GroupId group, const Origin& origin) const {
  const Time give_up = host_.program.now() + kRetryFor;
  return {group, origin, release_.write_deadline ? give_up : kNever, give_up};
}

// Upstream: McmManager.retry. Any error is retried, although the write may have committed.
Task<bool> McmProvider::pause_for_retry(Write* write, api::Response failure) {
  if (host_.program.now() + kRetryEvery >= write->give_up) co_return false;
  if (failure.status != Status::kConflict) write->origin.causes[1] = failure.record;
  co_await host_.program.process.sleep(kRetryEvery);
  co_return true;
}

}  // namespace scalerace::mcm
