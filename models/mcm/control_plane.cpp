#include "models/mcm/control_plane.h"

#include <algorithm>

#include "models/mcm/decisions.h"
#include "models/mcm/intent_ledger.h"
#include "models/mcm/ledger_provider.h"
#include "models/mcm/settings.h"
#include "sim/ensure.h"

namespace scalerace::mcm {
namespace {

std::optional<MachineChange> change_of(const Machine& before, const Machine& after) {
  if (before.spec.marked != after.spec.marked)
    return after.spec.marked ? MachineChange::kMarked : MachineChange::kUnmarked;
  if (before.status.phase == after.status.phase) return std::nullopt;
  if (after.status.phase == MachinePhase::kCrashLoopBackOff) return MachineChange::kCreateError;
  if (after.status.phase != MachinePhase::kFailed) return std::nullopt;
  return before.status.phase == MachinePhase::kUnknown ? MachineChange::kUnhealthy : MachineChange::kTimedOut;
}

}  // namespace

ControlPlane::ControlPlane(Environment& environment, cluster::Cluster& cluster, const Release& release)
    : environment_(environment), cluster_(cluster), nodes_have_finalizer_(release.deletes_machine_with_node) {
  const Catalog& catalog = environment.catalog;
  for (size_t index = 0; index < catalog.groups().size(); ++index) {
    if (catalog.groups()[index].provider == kProvider) settle(GroupId::at(index));
  }
  std::ranges::sort(groups_by_name_, {},
                    [&](GroupId group) -> const std::string& { return catalog.spec(group).stream_name(); });
  deployments.set_hook([this](const MachineDeployment* before, MachineDeployment* after,
                              const Origin& origin) { on_deployment(*before, *after, origin); });
  sets.set_hook([this](const MachineSet* before, MachineSet* after, const Origin& origin) {
    if (after != nullptr) on_set(before != nullptr ? *before : MachineSet{}, *after, origin);
  });
  machines.set_hook([this](const Machine* before, Machine* after, const Origin& origin) {
    on_machine(before, after, origin);
  });
}

void ControlPlane::settle(GroupId group) {
  const NodeGroupSpec& spec = environment_.catalog.spec(group);
  const int size = spec.size;
  const MachineCounts counts{size, size};
  groups_by_name_.push_back(group);
  MachineDeployment deployment{.id = group};
  deployment.cause =
      environment_.trace.emit(kManager, record::TargetChanged{group, size, size, SizeReason::kInitial});
  deployment.spec = {.replicas = size, .max_surge = spec.max_surge, .max_unavailable = spec.max_unavailable};
  deployment.status = {.machines = counts, .updated = size};
  deployments.create(deployment, {});

  MachineSet set{.id = {next_set_.value++}, .group = group};
  set.spec = {.replicas = size,
              .desired = size,
              .with_surge = size + spec.max_surge.rounded_up(size),
              .finalizer = true};
  set.status = {.observed_replicas = size, .machines = counts};
  sets.create(set, {});

  for (int made = 0; made < size; ++made) {
    Machine machine{
        .id = cluster_.cloud.settle(group, kManager), .group = group, .set = set.id, .created = kLongAgo};
    machine.spec = {.finalizer = true, .has_provider_id = true};
    machine.status = {.phase = MachinePhase::kRunning, .since = kLongAgo};
    machines.create(machine, {});
  }
}

std::unique_ptr<NodeProvider> ControlPlane::connect(const ProviderHost& host) {
  if (is_intent_ledger(host.protocol)) return make_intent_provider(host, *this, cluster_);
  if (host.protocol.ledger) return std::make_unique<LedgerProvider>(host, *this, cluster_);
  return make_marks_provider(host, *this);
}

bool ControlPlane::resize(GroupId group, int size, RecordId cause) {
  if (deployments.at(group).spec.replicas == size) return true;
  deployments.change(group, {actors::kOperator, {cause}},
                     [&](MachineDeployment& changed) { changed.spec.replicas = size; });
  return true;
}

bool ControlPlane::roll_out(const action::Rollout& rollout, RecordId cause) {
  deployments.change(rollout.group, {actors::kOperator, {cause}}, [&](MachineDeployment& changed) {
    MachineDeployment::Spec& spec = changed.spec;
    ++spec.revision;
    spec.max_surge = rollout.max_surge.value_or(spec.max_surge);
    spec.max_unavailable = rollout.max_unavailable.value_or(spec.max_unavailable);
    changed.cause = cause;
  });
  return true;
}

void ControlPlane::instances_lost(GroupId /*group*/, const std::vector<MachineId>& instances,
                                  RecordId cause) {
  const Duration noticed = cluster_.nodes.lifecycle().time_to_find_dead();
  for (const MachineId node : instances)
    environment_.queue.after(noticed, [this, node, cause] { delete_dead_node(node, cause); });
}

void ControlPlane::delete_dead_node(MachineId node, RecordId cause) {
  const Origin origin{actors::kCloud, {cause}};
  if (!nodes_have_finalizer_) {
    cluster_.nodes.remove(node, origin);
  } else if (cluster_.nodes.store().find(node) != nullptr) {
    cluster_.nodes.store().change(node, origin, [](Node& changed) { changed.spec.deleted = true; });
  }
}

const MachineSet& ControlPlane::create_set(MachineSet wanted, const Origin& origin) {
  // Its name comes from its template, so a repeated create finds the first one.
  const MachineSet* existing = nullptr;
  sets.for_each([&](const MachineSet& set) {
    if (set.group == wanted.group && set.revision == wanted.revision) existing = &set;
  });
  if (existing != nullptr) return *existing;
  wanted.id = {next_set_.value++};
  return sets.create(std::move(wanted), origin);
}

Status ControlPlane::create_machine(MachineSetId set, const Origin& origin) {
  if (sets.find(set) == nullptr) return Status::kNotFound;
  // Creation timestamps have whole seconds.
  const Time created = std::chrono::floor<std::chrono::seconds>(environment_.now());
  machines.create(
      {.id = cluster_.cloud.new_id(), .group = sets.at(set).group, .set = set, .created = created}, origin);
  return Status::kOk;
}

Status ControlPlane::delete_machine(MachineId machine, const Origin& origin) {
  const Machine* found = machines.find(machine);
  if (found == nullptr) return Status::kNotFound;
  if (!found->deleted)
    machines.change(machine, origin, [&](Machine& changed) { changed.deleted = environment_.now(); });
  if (!found->spec.finalizer) machines.erase(machine, origin);
  return Status::kOk;
}

Status ControlPlane::remove_finalizer(MachineId machine, uint32_t version, const Origin& origin) {
  const Machine* found = machines.find(machine);
  if (found == nullptr) return Status::kNotFound;
  if (found->version != version) return Status::kConflict;
  machines.erase(machine, origin);
  return Status::kOk;
}

void ControlPlane::on_deployment(const MachineDeployment& before, MachineDeployment& after,
                                 const Origin& origin) {
  ensure(after.spec.replicas >= 0, "a MachineDeployment's replicas are not negative");
  Trace& trace = environment_.trace;
  if (before.spec.replicas != after.spec.replicas || before.spec.revision != after.spec.revision)
    ++after.generation;
  if (before.spec.replicas != after.spec.replicas) {
    const record::TargetChanged changed{after.id,           before.spec.replicas, after.spec.replicas,
                                        origin.size_reason, origin.loop,          origin.removal};
    after.cause = trace.emit(origin.actor, changed, origin.causes);
  }
  const auto report_missing = [&](const Ledger& entries, const Ledger& from, MachineChange change) {
    for (const LedgerEntry& entry : entries) {
      if (find_entry(from, entry.machine) == nullptr)
        trace.emit(origin.actor, record::MachineChanged{after.id, entry.machine, change}, origin.causes);
    }
  };
  if (before.spec.ledger != after.spec.ledger) {
    report_missing(after.spec.ledger, before.spec.ledger, MachineChange::kRecorded);
    report_missing(before.spec.ledger, after.spec.ledger, MachineChange::kForgotten);
  }
  if (before.status.rolling && !after.status.rolling)
    trace.emit(origin.actor, record::RolloutEnded{after.id}, {after.cause});
}

void ControlPlane::on_set(const MachineSet& before, MachineSet& after, const Origin& origin) {
  ensure(after.spec.replicas >= 0, "a MachineSet's replicas are not negative");
  if (before.spec.replicas != after.spec.replicas) {
    const MachineSetResized resized{after.group, after.id, before.spec.replicas, after.spec.replicas};
    after.cause = environment_.trace.emit(origin.actor, resized, origin.causes);
    after.resized = environment_.now();
  }
  if (before.spec.frozen != after.spec.frozen) {
    environment_.trace.emit(origin.actor, MachineSetFrozen{after.group, after.spec.frozen}, {after.cause});
  }
}

void ControlPlane::on_machine(const Machine* before, Machine* after, const Origin& origin) {
  const auto report = [&](const Machine& machine, MachineChange change) {
    return environment_.trace.emit(origin.actor, record::MachineChanged{machine.group, machine.id, change},
                                   origin.causes);
  };
  if (after == nullptr) {
    ensure(before->deleted.has_value(), "a Machine is removed only after it was deleted");
    report(*before, MachineChange::kGone);
  } else if (before == nullptr) {
    after->cause = report(*after, MachineChange::kCreated);
  } else if (after->deleted && !before->deleted) {
    after->cause = report_deleting(*after, origin);
  } else if (const std::optional<MachineChange> change = change_of(*before, *after)) {
    const RecordId record = report(*after, *change);
    // A mark does not hide the error that led to it.
    if (!after->status.create_error || change == MachineChange::kCreateError) after->cause = record;
  }
}

RecordId ControlPlane::report_deleting(const Machine& machine, const Origin& origin) {
  const bool registered = cluster_.nodes.store().find(machine.id) != nullptr;
  const record::MachineDeleting deleting{machine.group, machine.id, origin.deletion_reason, registered,
                                         cluster_.nodes.busy_pods(machine.id)};
  return environment_.trace.emit(origin.actor, deleting, origin.causes);
}

}  // namespace scalerace::mcm
