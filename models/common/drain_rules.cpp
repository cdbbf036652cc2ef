#include "models/common/drain_rules.h"

#include <utility>

namespace scalerace {
namespace {

bool is_system(const WorkloadSpec& workload) {
  return workload.name_space == std::string_view("kube-system");
}

}  // namespace

// Upstream: simulator.GetPodsToMove.
std::optional<BlockingPod> DrainRules::blocking_pod(const std::vector<cluster::PodInfo>& pods, Time now) {
  blockable_.refresh(environment_, cluster_.workloads);
  for (const cluster::PodInfo& pod : pods) {
    if (!blockable_.contains(pod.workload)) continue;
    if (const std::optional<BlockingReason> reason = blocking_reason(pod, now))
      return BlockingPod{*reason, pod.workload};
  }
  return std::nullopt;
}

// Upstream: Rules.Drainable, with the rules safetoevict, replicated, system, notsafetoevict, localstorage and
// pdb. The first rule that matches decides.
std::optional<BlockingReason> DrainRules::blocking_reason(const cluster::PodInfo& pod, Time now) const {
  using enum BlockingReason;
  const WorkloadSpec& spec = catalog_.spec(pod.workload);
  const std::optional<bool> safe_to_evict = cluster_.workloads.safe_to_evict(pod.workload);
  if (safe_to_evict == true) return std::nullopt;
  if (spec.kind == WorkloadKind::kPod) return kNotReplicated;
  const cluster::DisruptionBudgets::BudgetStatus pdb = cluster_.budgets.status(pod.workload);
  if (options_.skip_nodes_with_system_pods && is_system(spec) && !pdb.budget.valid() &&
      !past_system_pod_timeout(pod.pod, now)) {
    return kUnmovableKubeSystemPod;
  }
  if (safe_to_evict == false) return kNotSafeToEvictAnnotation;
  if (options_.skip_nodes_with_local_storage && spec.local_storage) return kLocalStorageRequested;
  if (!pdb.budget.valid()) return std::nullopt;
  const auto spent = spent_.find(pdb.budget);
  if (pdb.allowed - (spent != spent_.end() ? spent->second : 0) < 1) return kNotEnoughPdb;
  return std::nullopt;
}

bool DrainRules::past_system_pod_timeout(PodId id, Time now) const {
  const Pod* pod = pods_.find(id);
  return options_.system_pod_timeout && pod != nullptr && pod->created + *options_.system_pod_timeout < now;
}

// Upstream: RemainingPdbTracker.RemovePods.
void DrainRules::spend_budgets(const std::vector<cluster::PodInfo>& pods) {
  for (const cluster::PodInfo& pod : pods) {
    if (cluster_.workloads.budget(pod.workload)) ++spent_[cluster_.budgets.status(pod.workload).budget];
  }
}

// This must include every workload that a rule in `blocking_reason` could block.
void BlockableWorkloads::refresh(const Environment& environment, const cluster::Workloads& workloads) {
  if (std::exchange(updates_seen_, workloads.updates()) == workloads.updates()) return;
  blockable_.clear();
  for (const WorkloadSpec& spec : environment.catalog.workloads()) {
    const WorkloadId workload = WorkloadId::at(blockable_.size());
    blockable_.push_back(spec.kind == WorkloadKind::kPod || is_system(spec) || spec.local_storage ||
                         workloads.safe_to_evict(workload) == false || workloads.budget(workload) ||
                         environment.skip_nothing);
  }
}

}  // namespace scalerace
