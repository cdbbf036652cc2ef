#pragma once

#include <vector>

#include "models/objects/quantity.h"

// The arithmetic of a rolling update, which Deployments and MachineDeployments share.
namespace scalerace::cluster {

struct RollingLimits {
  int replicas = 0;
  int surge = 0;
  int unavailable = 0;
};

RollingLimits rolling_limits(int replicas, IntOrPercent max_surge, IntOrPercent max_unavailable);

// One ReplicaSet or MachineSet. Lists of them run from the oldest to the newest.
struct RollingSet {
  int size = 0;
  int available = 0;
  int sized_for = 0;  // replicas and surge when it was last scaled
};

// Grows the newest set as far as the surge allows, given that `existing` count against it.
bool grow_newest(std::vector<RollingSet>& sets, RollingLimits limits, int existing);

// Shrinks the others as far as availability allows: first what is unavailable anyway.
bool shrink_old(std::vector<RollingSet>& sets, RollingLimits limits);

// After a change of the replicas: a lone set takes them, and several share them in proportion.
void rescale(std::vector<RollingSet>& sets, RollingLimits limits);

int total_size(const std::vector<RollingSet>& sets);

}  // namespace scalerace::cluster
