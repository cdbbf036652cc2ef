#include "models/mcm/provider.h"

#include <algorithm>

#include "models/mcm/protocol.h"

namespace scalerace::mcm {

McmProvider::McmProvider(const ProviderHost& host, ControlPlane& plane, cluster::Cluster& cluster)
    : NodeProvider(host),
      host_(host),
      plane_(plane),
      cluster_(cluster),
      protocol_(protocol_of(host.program.environment().policy, host.uses_ledger)),
      reads_live_(host.reads_live || protocol_.lift_stray_taints),
      control_(host.program, "control", host.control_client),
      deployments_(host.program, plane.deployments),
      machines_(host.program, plane.machines),
      machines_by_group_(machines_, &Machine::group) {
  const Catalog& catalog = host.program.environment().catalog;
  groups_.assign(catalog.groups().size(), {Mutex(host.program.process)});
  for (const GroupId group : plane.groups_by_name()) {
    if (catalog.spec(group).autoscaled) managed_.push_back(group);
  }
  deployments_.on_change([this](const MachineDeployment* before, const MachineDeployment* after) {
    if (before->spec.replicas != after->spec.replicas) note_change(after->id);
  });
  machines_.on_change([this](const Machine* before, const Machine* after) {
    note_change((after != nullptr ? after : before)->group);
  });
}

const MachineDeployment& McmProvider::deployment(GroupId group) const {
  return of(group).live ? *of(group).live : deployments_.at(group);
}

void McmProvider::note_live(const MachineDeployment& deployment) {
  Group& group = of(deployment.id);
  if (!reads_live_ || (group.live && group.live->version > deployment.version)) return;
  if (!group.live || group.live->spec.replicas != deployment.spec.replicas) note_change(deployment.id);
  group.live = deployment;
}

// Terminating machines are listed too.
std::vector<Instance> McmProvider::instances(GroupId group) const {
  std::vector<Instance> listed;
  listed.reserve(machines_by_group_.of(group).all.list().size());
  for (const MachineId id : machines_by_group_.of(group).all) {
    const Machine& machine = machines_.at(id);
    listed.push_back({.machine = id,
                      .has_status = true,
                      .errored = machine.status.create_error && release_.reports_errors,
                      .cause = machine.cause});
  }
  return listed;
}

bool McmProvider::knows(GroupId group, const Instance& instance) const {
  return machines_.find(instance.machine) != nullptr || of(group).staying.contains(instance.machine);
}

std::vector<MachineId> McmProvider::irregular(GroupId group, const IdSet<MachineId>& nodes) const {
  return nodes.without(reads_live_ ? of(group).staying : machines_by_group_.of(group).all);
}

bool McmProvider::departing(GroupId group, MachineId machine) const {
  return reads_live_ && !of(group).staying.contains(machine);
}

Task<bool> McmProvider::refresh() {
  if (release_.resets_marks && !host_.program.server.available(kManager)) co_return false;
  bool ok = true;
  if (reads_live_) ok = co_await read_live_state();
  for (size_t index = 0; ok && index < managed_.size(); ++index) {
    const GroupId group = managed_[index];
    if (!protocol_.ledger) {
      if (release_.resets_marks && !machines_by_group_.of(group).marked.empty())
        ok = co_await reset_surplus_marks(group);
    } else if (!protocol_.remove_recorded && !deployment(group).spec.ledger.empty()) {
      std::vector<MachineId> listed;
      for (const LedgerEntry& entry : deployment(group).spec.ledger) listed.push_back(entry.machine);
      co_await cordon(group, listed);
    }
  }
  co_return ok;
}

// The deployments first: a machine that is recorded after that read is then still counted by its target.
Task<bool> McmProvider::read_live_state() {
  using Deployments = std::vector<MachineDeployment>;
  using Machines = std::vector<LiveMachine>;
  const auto list_deployments = [plane = &plane_](Deployments& all) {
    plane->deployments.for_each([&](const MachineDeployment& one) { all.push_back(one); });
    return Status::kOk;
  };
  const auto list_machines = [plane = &plane_](Machines& all) {
    plane->machines.for_each([&](const Machine& one) {
      all.push_back({one.group, one.id, plane->sets.at(one.set).revision, one.deleted.has_value()});
    });
    return Status::kOk;
  };
  api::Call call{Resource::kMachineDeployments, Method::kList};
  const api::Reply<Deployments> deployments = co_await control_.request<Deployments>(call, list_deployments);
  if (!deployments.ok()) co_return false;
  call.resource = Resource::kMachines;
  const api::Reply<Machines> machines = co_await control_.request<Machines>(call, list_machines);
  if (!machines.ok()) co_return false;

  for (const MachineDeployment& one : deployments.object) note_live(one);
  note_live_machines(machines.object);
  co_return true;
}

void McmProvider::note_live_machines(const std::vector<LiveMachine>& machines) {
  struct Tally {
    IdSet<MachineId> staying;
    int outdated = 0;
    int leaving = 0;
  };
  std::vector<Tally> tallies(groups_.size());
  for (const LiveMachine& machine : machines) {
    const MachineDeployment::Spec& spec = deployment(machine.group).spec;
    Tally& tally = tallies[machine.group.index()];
    if (machine.deleted || find_entry(spec.ledger, machine.id) != nullptr) {
      ++tally.leaving;
    } else {
      tally.staying.insert(machine.id);
      if (machine.revision != spec.revision) ++tally.outdated;
    }
  }
  for (const GroupId id : managed_) {
    Group& group = of(id);
    Tally& tally = tallies[id.index()];
    // A machine that is leaving uses up the surge until it is gone.
    const int most = deployment(id).spec.max_surge.rounded_up(target(id));
    const int surge = std::max(0, std::min(most - tally.leaving, tally.outdated));
    if (group.staying == tally.staying && group.surge == surge) continue;
    group.staying = std::move(tally.staying);
    group.surge = surge;
    note_change(id);
  }
}

// Unmarks the newest of the marked machines that the count does not account for. A mark whose decrement
// is still to come looks just like one that was left over.
Task<bool> McmProvider::reset_surplus_marks(GroupId group) {
  const MachineTally& machines = machines_by_group_.of(group);
  if (deployment(group).status.rolling) co_return true;
  std::vector<MachineId> marked = machines.marked.list();
  const int surplus =
      std::clamp(target(group) - (machines.all.size() - machines.marked.size()), 0, machines.marked.size());
  std::ranges::stable_sort(marked, std::greater{}, [&](MachineId id) { return machines_.at(id).created; });
  marked.resize(static_cast<size_t>(surplus));
  Write write = begin_write(group, {host_.program.actor});
  bool all_reset = true;
  for (const MachineId machine : marked) {
    write.deadline = host_.program.now() + 10s;
    write.give_up = kLongAgo;
    const bool reset = co_await set_mark(machine, false, write);
    all_reset = all_reset && reset;
  }
  co_return all_reset;
}

// Best effort.
Task<> McmProvider::cordon(GroupId group, std::vector<MachineId> nodes) {
  const Origin origin{host_.program.actor, {target_cause(group)}};
  for (const MachineId id : nodes) {
    const Node* cached = host_.nodes.find(id);
    if (cached == nullptr || cached->spec.cordoned) continue;
    Node node = *cached;
    node.spec.cordoned = true;
    co_await host_.client.update(cluster_.nodes.store(), node, origin);
  }
}

}  // namespace scalerace::mcm
