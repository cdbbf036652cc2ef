#pragma once

#include <vector>

#include "models/asg/auto_scaling_groups.h"
#include "models/asg/releases.h"
#include "models/common/node_provider.h"

namespace scalerace::asg {

// The autoscaler's side of AWS: a cache that is a minute old, padded with placeholders.
class AsgProvider : public NodeProvider {
 public:
  AsgProvider(const ProviderHost& host, AutoScalingGroups& aws);

  Task<bool> refresh() override;

  int target(GroupId group) const override { return of(group).described.desired; }
  RecordId target_cause(GroupId group) const override { return of(group).described.cause; }
  GroupStatus status(GroupId group) const override;
  bool marked(GroupId group, MachineId machine) const override {
    return of(group).described.terminating.contains(machine);
  }
  std::vector<Instance> instances(GroupId group) const override;
  bool knows(GroupId group, const Instance& instance) const override;
  std::vector<MachineId> irregular(GroupId group, const IdSet<MachineId>& nodes) const override;
  bool vouches_for_instances() const override { return true; }
  bool repairs_size() const override { return true; }
  bool departing(GroupId group, MachineId machine) const override {
    return host_.reads_live && marked(group, machine);
  }
  int raised_max(GroupId group) const override { return of(group).described.raised_max; }
  std::vector<RecordedScaleUp> recorded_scale_ups(GroupId group) const override {
    return of(group).described.scale_ups;
  }

  Task<Outcome> increase_size(GroupId group, int delta, Origin origin) override;
  Task<Outcome> decrease_target_size(GroupId group, int delta, Origin origin) override;
  Task<Outcome> delete_nodes(GroupId group, std::vector<Instance> instances, Origin origin) override;

 protected:
  struct Cached {
    Description described;  // its own writes change the desired capacity here at once, but not the list
    int placeholders = 0;
    bool unfulfillable = false;
    Time last_write = kLongAgo;
  };

  Cached& of(GroupId group) { return groups_[group.index()]; }
  const Cached& of(GroupId group) const { return groups_[group.index()]; }
  Process::Sleep one_way();
  Task<bool> send(Operation operation, GroupId group);
  int placeholders_of(const Description& described) const;
  void read_group(GroupId group, const Description& described, bool with_activities);
  Task<bool> reread();
  void tell_policy(GroupId group, int to, bool done) const;
  Task<Outcome> set_desired(GroupId group, int desired, Origin origin);
  Task<Outcome> terminate(GroupId group, MachineId instance, Origin origin);
  Task<Outcome> drop_placeholders(GroupId group, int count, Origin origin);

  ProviderHost host_;
  const ProviderRelease release_ = provider_release_of(host_.version);
  AutoScalingGroups& aws_;
  Random latency_;
  Retryer retryer_;
  int pages_ = 0;  // of DescribeAutoScalingGroups
  std::vector<Cached> groups_;
  Time read_at_;
};

// The provider under the intent ledger's switches for an ASG.
std::unique_ptr<NodeProvider> make_intent_provider(const ProviderHost& host, AutoScalingGroups& aws);

}  // namespace scalerace::asg
