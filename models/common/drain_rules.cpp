#include "models/common/drain_rules.h"

#include <algorithm>
#include <utility>

namespace scalerace {
namespace {

constexpr Duration kLongTerminatingExtra = 30s;

bool is_system(const WorkloadSpec& workload) {
  return workload.name_space == std::string_view("kube-system");
}

}  // namespace

// Upstream: simulator.GetPodsToMove.
std::optional<BlockingPod> DrainRules::blocking_pod(const std::vector<cluster::PodInfo>& pods, Time now) {
  blockable_.refresh(environment_, cluster_.workloads,
                     environment_.skip_nothing || options_.min_replica_count > 0);
  for (const cluster::PodInfo& pod : pods) {
    if (!blockable_.contains(pod.workload)) continue;
    if (const std::optional<BlockingReason> reason = blocking_reason(pod, now))
      return BlockingPod{*reason, pod.workload};
  }
  return std::nullopt;
}

// Upstream: drain.IsPodLongTerminating.
// The deletion timestamp lies one grace period ahead, and the rule adds another. Only a pod on a dead node
// lasts that long.
Time DrainRules::long_terminating_at(const cluster::PodInfo& pod) const {
  const Pod* cached = pod.terminating ? pods_.find(pod.pod) : nullptr;
  if (cached == nullptr || cached->deleted == kNever) return kNever;
  const Duration grace = catalog_.spec(pod.workload).grace_period();
  return cached->deleted + 2 * grace + kLongTerminatingExtra;
}

bool DrainRules::awaits_completion(const std::vector<cluster::PodInfo>& pods, Time now) const {
  return std::ranges::any_of(pods, [&](const cluster::PodInfo& pod) {
    return is_left_to_complete(pod) && !catalog_.is_daemon_set(pod.workload) &&
           !is_long_terminating(pod, now);
  });
}

// Upstream: Rules.Drainable, with the rules replicacount, safetoevict, replicated, system, notsafetoevict,
// localstorage and pdb. The first rule that matches decides.
std::optional<BlockingReason> DrainRules::blocking_reason(const cluster::PodInfo& pod, Time now) const {
  using enum BlockingReason;
  const WorkloadSpec& spec = catalog_.spec(pod.workload);
  const bool strict = options_.skip_nodes_with_custom_controller_pods;
  if (strict && spec.kind == WorkloadKind::kDeployment && !spec.custom_controller &&
      cluster_.workloads.scale(pod.workload).replicas < options_.min_replica_count) {
    return kMinReplicasReached;
  }
  const std::optional<bool> safe_to_evict = cluster_.workloads.safe_to_evict(pod.workload);
  if (safe_to_evict == true)
    return options_.budgets_hold_safe_pods ? budget_reason(pod.workload) : std::nullopt;
  if (spec.custom_controller && strict) return kCustomController;
  if (spec.kind == WorkloadKind::kPod && !spec.custom_controller) return kNotReplicated;
  if (options_.skip_nodes_with_system_pods && is_system(spec) && !cluster_.workloads.budget(pod.workload)) {
    if (past_system_pod_timeout(pod.pod, now)) return std::nullopt;
    return kUnmovableKubeSystemPod;
  }
  if (safe_to_evict == false) return kNotSafeToEvictAnnotation;
  if (options_.skip_nodes_with_local_storage && spec.local_storage) return kLocalStorageRequested;
  return budget_reason(pod.workload);
}

// Upstream: the pdb rule, and before it checkPdbs.
std::optional<BlockingReason> DrainRules::budget_reason(WorkloadId workload) const {
  const cluster::DisruptionBudgets::BudgetStatus pdb = cluster_.budgets.status(workload);
  if (!pdb.budget.valid()) return std::nullopt;
  const auto spent = spent_.find(pdb.budget);
  if (pdb.allowed - (spent != spent_.end() ? spent->second : 0) < 1) return BlockingReason::kNotEnoughPdb;
  return std::nullopt;
}

bool DrainRules::past_system_pod_timeout(PodId id, Time now) const {
  const Pod* pod = pods_.find(id);
  return options_.system_pod_timeout && pod != nullptr && pod->created + *options_.system_pod_timeout < now;
}

// Upstream: RemainingPdbTracker.CanRemovePods and RemovePods.
bool DrainRules::spend_budgets(const std::vector<cluster::PodInfo>& pods) {
  bool enough = true;
  for (const cluster::PodInfo& pod : pods) {
    if (!cluster_.workloads.budget(pod.workload)) continue;
    const cluster::DisruptionBudgets::BudgetStatus pdb = cluster_.budgets.status(pod.workload);
    if (++spent_[pdb.budget] > pdb.allowed) enough = false;
  }
  return enough;
}

// This must include every workload that a rule in `blocking_reason` could block.
void BlockableWorkloads::refresh(const Environment& environment, const cluster::Workloads& workloads,
                                 bool all) {
  if (std::exchange(updates_seen_, workloads.updates()) == workloads.updates()) return;
  blockable_.clear();
  for (const WorkloadSpec& spec : environment.catalog.workloads()) {
    const WorkloadId workload = WorkloadId::at(blockable_.size());
    blockable_.push_back(all || spec.kind == WorkloadKind::kPod || spec.custom_controller ||
                         is_system(spec) || spec.local_storage ||
                         workloads.safe_to_evict(workload) == false || workloads.budget(workload));
  }
}

}  // namespace scalerace
