#include "models/cluster/disruption_budgets.h"

namespace scalerace::cluster {
namespace {

constexpr Duration kStatusWrite = 10ms;  // from reading a budget to writing its status
constexpr Delay kConflictRetry{500ms, 550ms};

}  // namespace

DisruptionBudgets::BudgetStatus DisruptionBudgets::status(WorkloadId workload) {
  const std::optional<DisruptionBudget>& budget = workloads_.budget(workload);
  if (!budget) return {};
  const std::vector<WorkloadId>& covered = covered_workloads(workload);
  int expected = 0;
  int healthy = 0;
  for (const WorkloadId one : covered) {
    expected += workloads_.scale(one).replicas;
    healthy += pods_.counts(one).ready;
  }
  const int needed = budget->min_available
                         ? budget->min_available->rounded_up(expected)
                         : std::max(0, expected - budget->max_unavailable->rounded_up(expected));
  return {covered.front(), healthy - needed, healthy >= expected};
}

// Upstream: EvictionREST.Create and checkAndDecrement.
// Evicting a Ready pod writes its budget's status. Of writes that overlap one succeeds, and the API server
// tries the others again.
Duration DisruptionBudgets::conflict_delay(PodId pod, Time sent) {
  const Pod* found = pods_.find(pod);
  if (found == nullptr || !found->ready || found->terminating()) return {};
  const BudgetStatus now = status(found->workload);
  if (now.allowed < 1) return {};
  std::set<Time>& writes = status_writes_[now.budget];
  writes.erase(writes.begin(), writes.lower_bound(environment_.now() - kStatusWrite));
  Time write = sent;
  while (writes.upper_bound(write - kStatusWrite) != writes.lower_bound(write + kStatusWrite))
    write += jitter_.draw(kConflictRetry);
  writes.insert(write);
  return write - sent;
}

Status DisruptionBudgets::evict(PodId pod, const Origin& origin, Duration grace) {
  const Pod* found = pods_.find(pod);
  if (found == nullptr) return Status::kNotFound;
  if (found->running && !found->terminating()) {
    const BudgetStatus now = status(found->workload);
    // A pod that is not Ready may be evicted while the budget is met.
    if (now.budget.valid() && now.allowed < (found->ready ? 1 : 0) &&
        (found->ready || !workloads_.budget(found->workload)->always_evicts_unready))
      return Status::kRefused;
  }
  pods_.remove(pod, PodEnding::kEvicted, origin, grace);
  return Status::kOk;
}

const std::vector<WorkloadId>& DisruptionBudgets::covered_workloads(WorkloadId workload) {
  if (std::exchange(updates_seen_, workloads_.updates()) != workloads_.updates()) covered_workloads_.clear();
  covered_workloads_.resize(catalog_.workloads().size());
  std::vector<WorkloadId>& covered = covered_workloads_[workload.index()];
  if (!covered.empty()) return covered;
  const std::string& name = workloads_.budget(workload)->name;
  if (name.empty()) return covered = {workload};
  for (size_t index = 0; index < covered_workloads_.size(); ++index) {
    const WorkloadId other = WorkloadId::at(index);
    const std::optional<DisruptionBudget>& budget = workloads_.budget(other);
    if (budget && budget->name == name &&
        catalog_.spec(other).name_space == catalog_.spec(workload).name_space) {
      covered.push_back(other);
    }
  }
  return covered;
}

}  // namespace scalerace::cluster
