#pragma once

#include <memory>
#include <vector>

#include "models/asg/fleet.h"
#include "models/asg/replacement.h"
#include "models/asg/request_limit.h"
#include "models/cluster/cluster.h"
#include "models/common/node_backend.h"
#include "models/common/node_provider.h"

namespace scalerace::asg {

// What DescribeAutoScalingGroups and DescribeScalingActivities return for one group.
struct Description {
  int desired = 0;
  RecordId cause;      // of the desired capacity
  int raised_max = 0;  // by an upgrade
  IdSet<MachineId> instances;
  IdSet<MachineId> terminating;  // of those
  Time last_failure = kLongAgo;  // when the last Failed activity started
  RecordId failure;
  std::vector<RecordedScaleUp> scale_ups;  // in a tag

  bool operator==(const Description&) const = default;
};

// AWS's side: each group keeps its instances at the desired capacity.
class AutoScalingGroups final : public NodeBackend {
 public:
  AutoScalingGroups(Environment& environment, cluster::Cluster& cluster, const Settings& settings);

  AccountBucket& bucket() { return bucket_; }
  const Description& describe(GroupId group) const { return groups_[group.index()].state; }

  // SetDesiredCapacity. It returns false if that is outside the group's own limits.
  bool set_desired(GroupId group, int desired, const Origin& origin);
  // TerminateInstanceInAutoScalingGroup, with a decrement.
  bool terminate(GroupId group, MachineId instance, const Origin& origin);
  // CreateOrUpdateTags.
  void tag(GroupId group, std::vector<RecordedScaleUp> scale_ups) {
    state(group).scale_ups = std::move(scale_ups);
  }
  // The group's health check finds these, and replaces them.
  void instances_lost(GroupId group, const std::vector<MachineId>& instances, RecordId cause) override;
  void instance_noticed(GroupId group, MachineId instance, RecordId notice) override;
  bool roll_out(const action::Rollout& rollout, RecordId cause) override;
  bool resize(GroupId group, int size, RecordId cause) override {
    return set_desired(group, size, {actors::kOperator, {cause}});
  }
  std::unique_ptr<NodeProvider> connect(const ProviderHost& host) override;

  // For what replaces instances.
  ShapeId shape(MachineId instance) const { return shapes_.at(instance); }
  // Those that are not terminating, the oldest first.
  std::vector<MachineId> in_service(GroupId group) const {
    return describe(group).instances.without(describe(group).terminating);
  }
  int in_zone_with(GroupId group, MachineId instance) const {
    return groups_[group.index()].fleet.in_zone_of(shape(instance));
  }
  // The fault that keeps such an instance from launching, if any.
  const Fault* shortage(GroupId group, ShapeId shape);
  void raise_max(GroupId group, int by) { state(group).raised_max = by; }
  // Ends these instances, and keeps so many `extra` ones above the desired capacity from now on. One that is
  // gone or going is left alone.
  void replace(GroupId group, const std::vector<MachineId>& instances, DeletionReason reason, RecordId cause,
               int extra);
  // Launches and terminates until the group has its desired capacity, as far as the cloud lets it.
  void converge(GroupId group);

 private:
  struct Group {
    Fleet fleet;
    Random timing;
    Description state{};
    Time retry_at = kLongAgo;
    bool rebalancing = false;  // a step of AZRebalance is due or under way
    int moved = 0;             // the instances that it has launched, and has yet to terminate as many for
    int extra = 0;             // the same for an instance refresh
    std::unique_ptr<Replacement> replacement{};

    int wanted() const { return state.desired + moved + extra; }
  };

  struct Termination {
    GroupId group;
    RecordId began;
  };

  Group& of(GroupId group) { return groups_[group.index()]; }
  Description& state(GroupId group) { return of(group).state; }
  bool write_desired(GroupId group, int desired, const Origin& origin);
  void retry_at(GroupId group, Time time);
  bool try_launch(GroupId group);
  RecordId launch(GroupId group, ShapeId shape);
  void scale_in(GroupId group, DeletionReason reason, RecordId cause);
  // In termination.cpp.
  void begin_termination(GroupId group, MachineId instance, DeletionReason reason, RecordId cause);
  void drain_then_shut_down(MachineId instance, Time deadline);
  void shut_down(MachineId instance);
  void drain_on_notice(MachineId instance, RecordId notice);
  // In replacement.cpp.
  void step_replacement(GroupId group, RecordId began);
  // In rebalance.cpp.
  void plan_rebalance(GroupId group);
  void rebalance(GroupId group);
  ShapeId emptier_shape(GroupId group);

  Environment& environment_;
  cluster::Cluster& cluster_;
  std::vector<Group> groups_;
  IdMap<MachineId, ShapeId> shapes_;
  IdMap<MachineId, Termination> terminations_;
  AccountBucket bucket_;
};

}  // namespace scalerace::asg
