#include "models/asg/auto_scaling_groups.h"

#include <algorithm>
#include <utility>

#include "models/asg/provider.h"
#include "models/asg/settings.h"
#include "sim/ensure.h"

namespace scalerace::asg {

AutoScalingGroups::AutoScalingGroups(Environment& environment, cluster::Cluster& cluster,
                                     const Settings& settings)
    : environment_(environment),
      cluster_(cluster),
      bucket_(settings, environment.random.stream("aws bucket")) {
  const Catalog& catalog = environment.catalog;
  for (size_t index = 0; index < catalog.groups().size(); ++index) {
    const GroupId group = GroupId::at(index);
    const NodeGroupSpec& spec = catalog.spec(group);
    const Random random = environment.random.stream("asg").stream(spec.stream_name());
    groups_.push_back({Fleet(catalog, group, random), random.stream("timing")});
    if (spec.provider != kProvider) continue;
    state(group).desired = spec.size;
    state(group).cause = environment.trace.emit(
        kActor, record::TargetChanged{group, spec.size, spec.size, SizeReason::kInitial});
    for (const ShapeId shape : catalog.initial_shapes(group, spec.size)) {
      const MachineId instance = cluster.cloud.settle(group, kActor, shape);
      state(group).instances.insert(instance);
      shapes_[instance] = shape;
      of(group).fleet.add(instance, shape);
    }
    plan_rebalance(group);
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
      desired > std::max(spec.max + now.raised_max, now.desired))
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

// When the desired capacity drops, launches that have not happened yet are dropped before any instance.
void AutoScalingGroups::converge(GroupId group) {
  const Group& now = of(group);
  ensure(now.state.desired >= 0, "an ASG's desired capacity is not negative");
  while (now.fleet.size() > now.wanted()) scale_in(group, DeletionReason::kSurplus, now.state.cause);
  while (now.fleet.size() < now.wanted() && try_launch(group)) continue;
  plan_rebalance(group);
}

const Fault* AutoScalingGroups::shortage(GroupId group, ShapeId shape) {
  const Fault* fault = cluster_.cloud.suffers(group, CloudFaultMode::kOutOfCapacity, shape);
  return fault != nullptr ? fault : cluster_.cloud.suffers(group, CloudFaultMode::kSilentShortage, shape);
}

void AutoScalingGroups::retry_at(GroupId group, Time time) {
  if (std::exchange(of(group).retry_at, time) != time)
    environment_.queue.at(time, [this, group] { converge(group); });
}

// The activity fails only if no zone and no type is left to try.
bool AutoScalingGroups::try_launch(GroupId group) {
  Time retry = kNever;
  const Fault* reported = nullptr;
  for (const ShapeId shape : of(group).fleet.launch_order(state(group).desired)) {
    const Fault* fault = shortage(group, shape);
    if (fault == nullptr) {
      launch(group, shape);
      return true;
    }
    retry = std::min(retry, fault->until);
    if (reported == nullptr) reported = cluster_.cloud.suffers(group, CloudFaultMode::kOutOfCapacity, shape);
  }
  if (reported != nullptr) {
    const record::MachineChanged failed{group, {}, MachineChange::kCreateError};
    state(group).last_failure = environment_.now();
    state(group).failure = environment_.trace.emit(kActor, failed, {state(group).cause, reported->began});
  }
  retry_at(group, retry);
  return false;
}

RecordId AutoScalingGroups::launch(GroupId group, ShapeId shape) {
  const MachineId instance = cluster_.cloud.new_id();
  state(group).instances.insert(instance);
  shapes_[instance] = shape;
  of(group).fleet.add(instance, shape);
  const RecordId created = environment_.trace.emit(
      kActor, record::MachineChanged{group, instance, MachineChange::kCreated, shape}, {state(group).cause});
  environment_.queue.after(cluster_.cloud.draw_create_time(group), [this, group, instance, created] {
    const Description& now = state(group);
    if (now.instances.contains(instance) && !now.terminating.contains(instance))
      cluster_.cloud.launch(instance, group, created, shapes_.at(instance));
  });
  return created;
}

void AutoScalingGroups::scale_in(GroupId group, DeletionReason reason, RecordId cause) {
  begin_termination(group, of(group).fleet.pick_victim(), reason, cause);
}

}  // namespace scalerace::asg
