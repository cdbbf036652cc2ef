#pragma once

#include <vector>

#include "models/cluster/node_table.h"

namespace scalerace::cluster {

struct Preemption {
  Slot slot = kNoSlot;  // none: no node would do
  std::vector<PodId> victims;
};

// The node where removing pods of lower priority makes room at the least cost: the lowest highest
// priority among the victims, then the fewest of them.
Preemption plan_preemption(const Catalog& catalog, const NodeTable& table, WorkloadId workload);

}  // namespace scalerace::cluster
