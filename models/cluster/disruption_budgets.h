#pragma once

#include <map>
#include <set>
#include <vector>

#include "models/cluster/workloads.h"

namespace scalerace::cluster {

// PodDisruptionBudgets, and the eviction API that keeps to them.
class DisruptionBudgets {
 public:
  DisruptionBudgets(Environment& environment, const Workloads& workloads, Pods& pods)
      : environment_(environment),
        catalog_(environment.catalog),
        workloads_(workloads),
        pods_(pods),
        jitter_(environment.random.stream("eviction conflicts")) {}

  struct BudgetStatus {
    WorkloadId budget;  // the first workload that it covers; not valid if there is no budget
    int allowed = 0;    // negative while the budget is not met
    bool fully_healthy = false;
  };
  BudgetStatus status(WorkloadId workload);

  // How long conflicts with other evictions will hold up one that is sent at that time.
  Duration conflict_delay(PodId pod, Time sent);
  Status evict(PodId pod, const Origin& origin, Duration grace);

 private:
  const std::vector<WorkloadId>& covered_workloads(WorkloadId workload);

  Environment& environment_;
  const Catalog& catalog_;
  const Workloads& workloads_;
  Pods& pods_;
  Random jitter_;
  std::map<WorkloadId, std::set<Time>> status_writes_;  // by budget, those still to come
  std::vector<std::vector<WorkloadId>>
      covered_workloads_;  // found when first needed, and again after an update
  uint64_t updates_seen_ = 0;
};

}  // namespace scalerace::cluster
