#pragma once

#include <functional>
#include <set>
#include <vector>

#include "models/cluster/cloud.h"
#include "models/common/node_backend.h"

namespace scalerace {

// The events by which the cloud loses instances. Each returns whether it found any.
class InstanceLosses {
 public:
  // Gives null for a group whose provider is a real program, and so finds out by itself.
  using BackendOf = std::function<NodeBackend*(GroupId)>;

  InstanceLosses(Environment& environment, cluster::Cloud& cloud, BackendOf backend_of)
      : environment_(environment), cloud_(cloud), backend_of_(std::move(backend_of)) {}

  bool lose(const action::LoseNode& what, RecordId cause);
  bool interrupt(const action::Interrupt& what, RecordId cause);
  bool fail_zone(const action::ZoneOutage& what, const FaultHandle& fault);

 private:
  std::vector<MachineId> oldest(GroupId group, int count, const std::function<bool(MachineId)>& wanted) const;
  bool lose(GroupId group, const std::vector<MachineId>& instances, RecordId cause);

  Environment& environment_;
  cluster::Cloud& cloud_;
  BackendOf backend_of_;
  std::set<MachineId> noticed_;
};

}  // namespace scalerace
