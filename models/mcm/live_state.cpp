#include "models/mcm/live_state.h"

#include <algorithm>

namespace scalerace::mcm {

void LiveState::note(const MachineDeployment& deployment) {
  std::optional<MachineDeployment>& known = groups_[deployment.id.index()].deployment;
  if (known && known->version > deployment.version) return;
  if (!known || known->spec.replicas != deployment.spec.replicas) changed_(deployment.id);
  known = deployment;
}

// The deployments are read first, so a machine that is recorded after that read is still counted by its
// target.
Task<bool> LiveState::refresh(api::Client* client) {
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
  const api::Reply<Deployments> deployments = co_await client->request<Deployments>(call, list_deployments);
  if (!deployments.ok()) co_return false;
  call.resource = Resource::kMachines;
  const api::Reply<Machines> machines = co_await client->request<Machines>(call, list_machines);
  if (!machines.ok()) co_return false;

  for (const MachineDeployment& one : deployments.object) note(one);
  note(machines.object);
  co_return true;
}

void LiveState::note(const std::vector<LiveMachine>& machines) {
  struct Tally {
    IdSet<MachineId> staying;
    int outdated = 0;
    int leaving = 0;
  };
  std::vector<Tally> tallies(groups_.size());
  for (const LiveMachine& machine : machines) {
    const MachineDeployment::Spec& spec = of(machine.group).deployment->spec;
    Tally& tally = tallies[machine.group.index()];
    if (machine.deleted || find_entry(spec.ledger, machine.id) != nullptr) {
      ++tally.leaving;
    } else {
      tally.staying.insert(machine.id);
      if (machine.revision != spec.revision) ++tally.outdated;
    }
  }
  for (const GroupId id : managed_) {
    Group& group = groups_[id.index()];
    Tally& tally = tallies[id.index()];
    // A machine that is leaving uses up the surge until it is gone.
    const int most = group.deployment->spec.max_surge.rounded_up(group.deployment->spec.replicas);
    const int surge = std::max(0, std::min(most - tally.leaving, tally.outdated));
    if (group.staying == tally.staying && group.surge == surge) continue;
    group.staying = std::move(tally.staying);
    group.surge = surge;
    changed_(id);
  }
}

}  // namespace scalerace::mcm
