#pragma once

#include <vector>

#include "models/cluster/workloads.h"

namespace scalerace::cluster {

// PodDisruptionBudgets, and the eviction API that keeps to them.
class DisruptionBudgets {
 public:
  DisruptionBudgets(const Catalog& catalog, const Workloads& workloads, Pods& pods)
      : catalog_(catalog), workloads_(workloads), pods_(pods) {}

  struct BudgetStatus {
    WorkloadId budget;  // the first workload that it covers; not valid if there is no budget
    int allowed = 0;    // negative while the budget is not met
    bool fully_healthy = false;
  };
  BudgetStatus status(WorkloadId workload);

  Status evict(PodId pod, const Origin& origin, Duration grace);

 private:
  const std::vector<WorkloadId>& covered_workloads(WorkloadId workload);

  const Catalog& catalog_;
  const Workloads& workloads_;
  Pods& pods_;
  std::vector<std::vector<WorkloadId>>
      covered_workloads_;  // found when first needed, and again after an update
  uint64_t updates_seen_ = 0;
};

}  // namespace scalerace::cluster
