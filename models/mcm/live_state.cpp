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
    plane->machines.for_each(
        [&](const Machine& one) { all.push_back({one.group, one.instance(), one.deleted.has_value()}); });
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
  std::vector<Group> listed(groups_.size());
  for (const LiveMachine& machine : machines) {
    Group& group = listed[machine.group.index()];
    group.instances.push_back(machine.instance);
    const MachineId id = machine.instance.machine;
    if (machine.deleted) group.terminating.insert(id);
    if (!machine.deleted && find_entry(of(machine.group).deployment->spec.ledger, id) == nullptr)
      group.staying.insert(id);
  }
  for (const GroupId id : managed_) {
    Group& group = groups_[id.index()];
    Group& now = listed[id.index()];
    // A rolling update makes a machine only when an old one is gone, and a blocked drain can take hours.
    if (group.deployment->status.rolling)
      now.withheld = std::max(0, group.deployment->spec.replicas - now.staying.size());
    group.terminating = now.terminating;
    if (group.instances == now.instances && group.staying == now.staying && group.withheld == now.withheld)
      continue;
    now.deployment = std::move(group.deployment);
    group = std::move(now);
    changed_(id);
  }
}

}  // namespace scalerace::mcm
