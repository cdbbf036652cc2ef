// How an instance leaves its group, by the EC2 Auto Scaling and EKS guides.
#include <algorithm>

#include "models/asg/auto_scaling_groups.h"
#include "models/asg/drain.h"
#include "sim/ensure.h"

namespace scalerace::asg {
namespace {

// How long a lifecycle hook for the termination handler holds an instance, as in the handler's own setup
// guide.
constexpr Duration kHandlerHookTimeout = 300s;
constexpr Duration kHandlerPollPeriod = 2s;
constexpr Duration kGkeShutdownTime = 15s;

}  // namespace

void AutoScalingGroups::replace(GroupId group, const std::vector<MachineId>& instances, DeletionReason reason,
                                RecordId cause, int extra) {
  for (const MachineId instance : instances) {
    if (state(group).instances.contains(instance) && !state(group).terminating.contains(instance))
      begin_termination(group, instance, reason, cause);
  }
  of(group).extra = extra;
  converge(group);
}

void AutoScalingGroups::instances_lost(GroupId group, const std::vector<MachineId>& instances,
                                       RecordId cause) {
  replace(group, instances, DeletionReason::kFailed, cause, of(group).extra);
}

// A managed group has Capacity Rebalancing, so its successor launches at once. Another group waits for the
// loss.
void AutoScalingGroups::instance_noticed(GroupId group, MachineId instance, RecordId notice) {
  const NodeGroupSpec& spec = environment_.catalog.spec(group);
  if (spec.managed) return replace(group, {instance}, DeletionReason::kInterrupted, notice, of(group).extra);
  if (spec.cloud == CloudName::kGce)
    return delete_pods(cluster_, instance, {kHandler, {notice}}, kGkeShutdownTime);
  if (!notice_drainer_of(spec)) return;
  environment_.queue.after(kHandlerPollPeriod,
                           [this, instance, notice] { drain_on_notice(instance, notice); });
}

void AutoScalingGroups::drain_on_notice(MachineId instance, RecordId notice) {
  if (drain_once(cluster_, instance, {kHandler, {notice}})) return;
  environment_.queue.after(kDrainPeriod, [this, instance, notice] { drain_on_notice(instance, notice); });
}

// From here on the instance does not count against the desired capacity, even while a lifecycle hook holds
// it.
void AutoScalingGroups::begin_termination(GroupId group, MachineId instance, DeletionReason reason,
                                          RecordId cause) {
  ensure(state(group).instances.contains(instance) && !state(group).terminating.contains(instance),
         "an ASG terminates only its own instances, and each only once");
  state(group).terminating.insert(instance);
  of(group).fleet.remove(instance);
  const bool registered = cluster_.nodes.store().find(instance) != nullptr;
  const record::MachineDeleting deleting{group, instance, reason, registered,
                                         cluster_.nodes.busy_pods(instance)};
  terminations_[instance] = {group, environment_.trace.emit(kActor, deleting, {cause})};
  const NodeGroupSpec& spec = environment_.catalog.spec(group);
  if (!drainer_of(spec)) return shut_down(instance);
  drain_then_shut_down(instance, environment_.now() + (spec.managed ? kDrainTimeout : kHandlerHookTimeout));
}

// At the deadline the instance goes, with the pods that are left.
void AutoScalingGroups::drain_then_shut_down(MachineId instance, Time deadline) {
  const auto [group, began] = terminations_.at(instance);
  const Origin origin{drainer_of(environment_.catalog.spec(group)).value(), {began}};
  if (environment_.now() >= deadline || drain_once(cluster_, instance, origin)) return shut_down(instance);
  environment_.queue.after(kDrainPeriod,
                           [this, instance, deadline] { drain_then_shut_down(instance, deadline); });
}

// A living instance's Node stays Ready until both disappear.
void AutoScalingGroups::shut_down(MachineId instance) {
  const GroupId group = terminations_.at(instance).group;
  const RecordId began = terminations_.at(instance).began;
  Duration wait = cluster_.cloud.draw_delete_time(group);
  const auto& settings = environment_.catalog.spec(group).settings.get<GroupSettings>();
  const Node* node = cluster_.nodes.store().find(instance);
  if (node != nullptr && node->status.ready && !cluster_.cloud.runs(instance) &&
      settings.dead_node_removal != DeadNodeRemoval::kAfterDeleteTime)
    wait = std::max(wait, cluster_.nodes.lifecycle().time_to_find_dead());
  environment_.queue.after(wait, [this, group, instance, began] {
    cluster_.cloud.terminate(instance, began);
    cluster_.nodes.remove(instance, {actors::kCloud, {began}});
    state(group).instances.erase(instance);
    state(group).terminating.erase(instance);
    shapes_.erase(instance);
    terminations_.erase(instance);
    environment_.trace.emit(kActor, record::MachineChanged{group, instance, MachineChange::kGone}, {began});
  });
}

}  // namespace scalerace::asg
