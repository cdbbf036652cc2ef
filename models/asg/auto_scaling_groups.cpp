#include "models/asg/auto_scaling_groups.h"

#include <algorithm>
#include <iterator>

#include "models/asg/provider.h"
#include "models/asg/settings.h"
#include "sim/ensure.h"

namespace scalerace::asg {

AutoScalingGroups::AutoScalingGroups(Environment& environment, cluster::Cluster& cluster,
                                     const Settings& settings)
    : environment_(environment),
      cluster_(cluster),
      groups_(environment.catalog.groups().size()),
      bucket_(settings, environment.random.stream("aws bucket")) {
  for (size_t index = 0; index < groups_.size(); ++index) {
    const GroupId group = GroupId::at(index);
    const NodeGroupSpec& spec = environment.catalog.spec(group);
    if (spec.provider != kProvider) continue;
    groups_[index].random = environment.random.stream("asg").stream(spec.name);
    state(group).desired = spec.size;
    state(group).cause = environment.trace.emit(
        kActor, record::TargetChanged{group, spec.size, spec.size, SizeReason::kInitial});
    for (int made = 0; made < spec.size; ++made)
      state(group).instances.insert(cluster.cloud.settle(group, kActor));
  }
}

std::unique_ptr<NodeProvider> AutoScalingGroups::connect(const ProviderHost& host) {
  if (host.protocol.record_scale_ups || host.protocol.keep_placeholders)
    return make_intent_provider(host, *this);
  return std::make_unique<AsgProvider>(host, *this);
}

bool AutoScalingGroups::write_desired(GroupId group, int desired, const Origin& origin) {
  const NodeGroupSpec& spec = environment_.catalog.spec(group);
  Description& now = state(group);
  // A group that starts outside its limits may move towards them.
  if (desired < std::min(spec.settings.get<GroupSettings>().min, now.desired) ||
      desired > std::max(spec.max, now.desired))
    return false;
  if (desired == now.desired) return true;
  const record::TargetChanged changed{group,       now.desired,   desired, origin.size_reason,
                                      origin.loop, origin.removal};
  now.cause = environment_.trace.emit(origin.actor, changed, origin.causes);
  now.desired = desired;
  return true;
}

bool AutoScalingGroups::set_desired(GroupId group, int desired, const Origin& origin) {
  if (!write_desired(group, desired, origin)) return false;
  converge(group);
  return true;
}

bool AutoScalingGroups::terminate(GroupId group, MachineId instance, const Origin& origin) {
  const Description& now = state(group);
  if (!now.instances.contains(instance) || now.terminating.contains(instance)) return false;
  if (!write_desired(group, now.desired - 1, origin)) return false;
  begin_termination(group, instance, DeletionReason::kNamed, now.cause);
  converge(group);
  return true;
}

void AutoScalingGroups::instances_lost(GroupId group, const std::vector<MachineId>& instances,
                                       RecordId cause) {
  for (const MachineId instance : instances) {
    if (!state(group).terminating.contains(instance))
      begin_termination(group, instance, DeletionReason::kFailed, cause);
  }
  converge(group);
}

// When the desired capacity drops, launches that have not happened yet are dropped before any instance.
void AutoScalingGroups::converge(GroupId group) {
  const Description& now = state(group);
  ensure(now.desired >= 0, "an ASG's desired capacity is not negative");
  const auto in_service = [&] { return now.instances.size() - now.terminating.size(); };
  while (in_service() > now.desired)
    begin_termination(group, pick_victim(group), DeletionReason::kSurplus, now.cause);
  while (in_service() < now.desired && can_launch(group)) launch(group);
}

bool AutoScalingGroups::can_launch(GroupId group) {
  const Fault* fault = cluster_.cloud.suffers(group, CloudFaultMode::kOutOfCapacity);
  if (fault != nullptr) {
    const record::MachineChanged failed{group, {}, MachineChange::kCreateError};
    state(group).last_failure = environment_.now();
    state(group).failure = environment_.trace.emit(kActor, failed, {state(group).cause, fault->began});
  } else {
    fault = cluster_.cloud.suffers(group, CloudFaultMode::kSilentShortage);
  }
  if (fault == nullptr) return true;
  if (std::exchange(groups_[group.index()].retry_at, fault->until) != fault->until) {
    environment_.queue.at(fault->until, [this, group] { converge(group); });
  }
  return false;
}

void AutoScalingGroups::launch(GroupId group) {
  const MachineId instance = cluster_.cloud.new_id();
  state(group).instances.insert(instance);
  const RecordId created = environment_.trace.emit(
      kActor, record::MachineChanged{group, instance, MachineChange::kCreated}, {state(group).cause});
  environment_.queue.after(cluster_.cloud.draw_create_time(group), [this, group, instance, created] {
    const Description& now = state(group);
    if (now.instances.contains(instance) && !now.terminating.contains(instance))
      cluster_.cloud.launch(instance, group, created);
  });
}

// A group here has one zone and one launch template, so the default policy picks at random.
MachineId AutoScalingGroups::pick_victim(GroupId group) {
  std::vector<MachineId> in_service;
  std::ranges::set_difference(state(group).instances, state(group).terminating,
                              std::back_inserter(in_service));
  switch (environment_.catalog.spec(group).settings.get<GroupSettings>().termination_policy) {
    case TerminationPolicy::kOldestInstance: return in_service.front();
    case TerminationPolicy::kNewestInstance: return in_service.back();
    default: return in_service[groups_[group.index()].random.below(in_service.size())];
  }
}

// Nothing is drained. The Node stays Ready until both it and the instance disappear.
void AutoScalingGroups::begin_termination(GroupId group, MachineId instance, DeletionReason reason,
                                          RecordId cause) {
  ensure(state(group).instances.contains(instance) && !state(group).terminating.contains(instance),
         "an ASG terminates only its own instances, and each only once");
  state(group).terminating.insert(instance);
  const bool registered = cluster_.nodes.store().find(instance) != nullptr;
  const record::MachineDeleting deleting{group, instance, reason, registered,
                                         cluster_.nodes.busy_pods(instance)};
  const RecordId record = environment_.trace.emit(kActor, deleting, {cause});
  environment_.queue.after(cluster_.cloud.draw_delete_time(group), [this, group, instance, record] {
    cluster_.cloud.terminate(instance, record);
    cluster_.nodes.remove(instance, {actors::kCloud, {record}});
    state(group).instances.erase(instance);
    state(group).terminating.erase(instance);
    environment_.trace.emit(kActor, record::MachineChanged{group, instance, MachineChange::kGone}, {record});
  });
}

}  // namespace scalerace::asg
