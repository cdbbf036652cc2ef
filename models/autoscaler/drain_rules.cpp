#include "models/autoscaler/drain_rules.h"

#include <utility>

namespace scalerace::autoscaler {
namespace {

constexpr Duration kSystemPodProtection = 1h;

bool is_system(const WorkloadSpec& workload) {
  return workload.name_space == std::string_view("kube-system");
}

}  // namespace

std::optional<Blocker> DrainRules::blocker(const std::vector<cluster::PodInfo>& pods, Time now) {
  find_guarded();
  for (const cluster::PodInfo& pod : pods) {
    if (!guarded_[pod.workload.index()]) continue;
    if (const std::optional<NodeVerdict> verdict = rule_against(pod, now))
      return Blocker{*verdict, pod.workload};
  }
  return std::nullopt;
}

void DrainRules::find_guarded() {
  const cluster::Workloads& workloads = context_.cluster.workloads;
  if (std::exchange(updates_seen_, workloads.updates()) == workloads.updates()) return;
  guarded_.clear();
  for (const WorkloadSpec& spec : context_.catalog.workloads()) {
    const WorkloadId workload = WorkloadId::at(guarded_.size());
    guarded_.push_back(spec.kind == WorkloadKind::kPod || is_system(spec) || spec.local_storage ||
                       workloads.safe_to_evict(workload) == false || workloads.budget(workload) ||
                       context_.program.environment().skip_nothing);
  }
}

// The first rule that matches decides. `find_guarded` must let through every pod that one of them could hold.
std::optional<NodeVerdict> DrainRules::rule_against(const cluster::PodInfo& pod, Time now) const {
  const WorkloadSpec& spec = context_.catalog.spec(pod.workload);
  const std::optional<bool> safe_to_evict = context_.cluster.workloads.safe_to_evict(pod.workload);
  if (safe_to_evict == true) return std::nullopt;
  if (spec.kind == WorkloadKind::kPod) return NodeVerdict::kNotReplicated;
  const cluster::DisruptionBudgets::Standing standing = context_.cluster.budgets.standing(pod.workload);
  if (context_.flags.skip_system_pods && !standing.budget.valid() && is_system(spec)) {
    const bool expired =
        context_.release.system_pods_expire && context_.view.created(pod.pod) + kSystemPodProtection < now;
    if (!expired) return NodeVerdict::kSystemPod;
  }
  if (safe_to_evict == false) return NodeVerdict::kNotSafeToEvict;
  if (context_.flags.skip_local_storage && spec.local_storage) return NodeVerdict::kLocalStorage;
  if (!standing.budget.valid()) return std::nullopt;
  const auto spent = spent_.find(standing.budget);
  if (standing.allowed - (spent != spent_.end() ? spent->second : 0) < 1)
    return NodeVerdict::kDisruptionBudget;
  return std::nullopt;
}

void DrainRules::spend_budgets(const std::vector<cluster::PodInfo>& pods) {
  for (const cluster::PodInfo& pod : pods) {
    if (!context_.cluster.workloads.budget(pod.workload)) continue;
    ++spent_[context_.cluster.budgets.standing(pod.workload).budget];
  }
}

}  // namespace scalerace::autoscaler
