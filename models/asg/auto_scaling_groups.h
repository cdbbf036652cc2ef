#pragma once

#include <vector>

#include "models/asg/request_limit.h"
#include "models/cluster/cluster.h"
#include "models/common/node_backend.h"
#include "models/common/node_provider.h"

namespace scalerace::asg {

// What DescribeAutoScalingGroups and DescribeScalingActivities return for one group.
struct Description {
  int desired = 0;
  RecordId cause;  // of the desired capacity
  IdSet<MachineId> instances;
  IdSet<MachineId> terminating;  // of those
  Time last_failure = kLongAgo;  // when the last Failed activity started
  RecordId failure;
  std::vector<RecordedScaleUp> scale_ups;  // in a tag

  bool operator==(const Description&) const = default;
};

// AWS's side: each group keeps its instances at the desired capacity, without regard for pods.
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
  bool resize(GroupId group, int size, RecordId cause) override {
    return set_desired(group, size, {actors::kOperator, {cause}});
  }
  std::unique_ptr<NodeProvider> connect(const ProviderHost& host) override;

 private:
  struct Group {
    Description state;
    Time retry_at = kLongAgo;
    Random random{0};
  };

  Description& state(GroupId group) { return groups_[group.index()].state; }
  bool write_desired(GroupId group, int desired, const Origin& origin);
  void converge(GroupId group);
  bool can_launch(GroupId group);
  void launch(GroupId group);
  MachineId pick_victim(GroupId group);
  void begin_termination(GroupId group, MachineId instance, DeletionReason reason, RecordId cause);

  Environment& environment_;
  cluster::Cluster& cluster_;
  std::vector<Group> groups_;
  AccountBucket bucket_;
};

}  // namespace scalerace::asg
