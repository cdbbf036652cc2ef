#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "models/cluster/cluster.h"

namespace scalerace::asg {

class AutoScalingGroups;

// What a `rollout` of an ASG works on.
struct RolloutScope {
  Environment& environment;
  cluster::Cluster& cluster;
  AutoScalingGroups& aws;
  action::Rollout rollout;
  RecordId began;
  IdSet<MachineId> old{};  // launched before it began, and not terminating

  const NodeGroupSpec& spec() const { return environment.catalog.spec(rollout.group); }
  int desired() const;
  // Drops from `old` those that have left the group meanwhile, and returns the group's other instances.
  std::vector<MachineId> find_new_instances();
};

// Replaces the old instances of one group.
class Replacement {
 public:
  struct End {
    RolloutOutcome outcome{};
    RecordId cause{};
  };

  virtual ~Replacement() = default;

  // Called at the start and then every few seconds, until it returns the end.
  virtual std::optional<End> step() = 0;
};

// Each is in the file of its name.
std::unique_ptr<Replacement> start_managed_upgrade(RolloutScope scope);
std::unique_ptr<Replacement> start_instance_refresh(RolloutScope scope);

}  // namespace scalerace::asg
