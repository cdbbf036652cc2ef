#include "models/common/instance_losses.h"

#include <limits>

namespace scalerace {

std::vector<MachineId> InstanceLosses::oldest(GroupId group, int count,
                                              const std::function<bool(MachineId)>& wanted) const {
  std::vector<MachineId> found;
  for (const MachineId instance : cloud_.instances(group)) {
    if (std::ssize(found) == count) break;
    if (cloud_.runs(instance) && wanted(instance)) found.push_back(instance);
  }
  return found;
}

bool InstanceLosses::lose(GroupId group, const std::vector<MachineId>& instances, RecordId cause) {
  if (instances.empty()) return false;
  for (const MachineId instance : instances) cloud_.lose(instance, cause);
  if (NodeBackend* backend = backend_of_(group)) backend->instances_lost(group, instances, cause);
  return true;
}

bool InstanceLosses::lose(const action::LoseNode& what, RecordId cause) {
  const auto is_meant = [&](MachineId instance) { return !what.node || *what.node == instance.value + 1; };
  return lose(what.group, oldest(what.group, what.count, is_meant), cause);
}

bool InstanceLosses::interrupt(const action::Interrupt& what, RecordId cause) {
  const Catalog& catalog = environment_.catalog;
  const GroupId group = what.group;
  // This spares the on-demand part of a spot group.
  const std::vector<MachineId> taken = oldest(group, what.count, [&](MachineId instance) {
    return !noticed_.contains(instance) &&
           catalog.offering(cloud_.shape(instance)).capacity_type == catalog.spec(group).capacity_type;
  });
  for (const MachineId instance : taken) {
    noticed_.insert(instance);
    const RecordId notice = environment_.trace.emit(
        actors::kCloud, record::MachineChanged{group, instance, MachineChange::kNoticed}, {cause});
    environment_.queue.after(what.notice, [this, group, instance, notice] {
      noticed_.erase(instance);
      if (cloud_.runs(instance)) lose(group, {instance}, notice);
    });
    NodeBackend* backend = backend_of_(group);
    if (backend != nullptr && what.notice > 0s) backend->instance_noticed(group, instance, notice);
  }
  return !taken.empty();
}

bool InstanceLosses::fail_zone(const action::ZoneOutage& what, const FaultHandle& fault) {
  // The second keeps an instance whose launch was accepted just before from booting.
  for (const CloudFaultMode mode : {CloudFaultMode::kOutOfCapacity, CloudFaultMode::kSilentShortage})
    cloud_.inject(action::CloudFault{.mode = mode, .launches = {.zone = what.zone}}, fault);
  const auto is_in_zone = [&](MachineId instance) {
    return environment_.catalog.offering(cloud_.shape(instance)).zone == what.zone;
  };
  bool any = false;
  for (size_t index = 0; index < environment_.catalog.groups().size(); ++index) {
    const GroupId group = GroupId::at(index);
    if (lose(group, oldest(group, std::numeric_limits<int>::max(), is_in_zone), fault->began)) any = true;
  }
  return any;
}

}  // namespace scalerace
