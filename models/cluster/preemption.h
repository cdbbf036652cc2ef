#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "models/cluster/node_memo.h"

namespace scalerace::cluster {

struct Preemption {
  Slot slot = kNoSlot;  // none: no node would do
  std::vector<PodId> victims;
};

// Finds the node where removing pods of lower priority makes room at the least cost.
class Preemptor {
 public:
  Preemptor(const Catalog& catalog, const ClusterSnapshot& table, bool skip_nothing)
      : catalog_(catalog), table_(table), skip_nothing_(skip_nothing), prices_(table) {}

  Preemption plan(WorkloadId workload);

 private:
  // The highest priority among the victims, then their number.
  using Cost = std::pair<int, size_t>;

  // What room on a node costs pods of one shape and priority.
  struct Price {
    int shape = 0;
    int priority = 0;
    std::optional<Cost> cost;  // none: no victims would do
  };

  std::optional<Cost> cost_on(Slot slot, WorkloadId workload);
  std::optional<std::vector<PodInfo>> victims_on(Slot slot, WorkloadId workload) const;

  const Catalog& catalog_;
  const ClusterSnapshot& table_;
  bool skip_nothing_;
  NodeMemo<Price> prices_;
};

}  // namespace scalerace::cluster
