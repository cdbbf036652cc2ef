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
  // It simulates removals in the snapshot, and reverts them.
  Preemptor(const Catalog& catalog, ClusterSnapshot& snapshot, bool skip_nothing)
      : catalog_(catalog), snapshot_(snapshot), costs_(snapshot, skip_nothing) {}

  Preemption plan(const PodInfo& pod);

 private:
  // The highest priority among the victims, then their number.
  using Cost = std::pair<int, size_t>;

  // What room on a node costs pods of one equivalence class and priority.
  struct CachedCost {
    int equivalence_class = 0;
    int priority = 0;
    std::optional<Cost> cost;  // none: no victims would do
  };

  std::optional<Cost> cost_on(Slot slot, WorkloadId workload);
  std::optional<Cost> cost_of(const std::optional<std::vector<PodInfo>>& victims) const;
  bool victims_affect_rules(WorkloadId workload) const;
  // Only with `by_rules` does it apply the pod's rules about other pods.
  std::optional<std::vector<PodInfo>> victims_on(Slot slot, const PodInfo& pod, bool by_rules);

  const Catalog& catalog_;
  ClusterSnapshot& snapshot_;
  NodeMemo<CachedCost> costs_;
};

}  // namespace scalerace::cluster
