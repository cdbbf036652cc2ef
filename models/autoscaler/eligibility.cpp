#include "models/autoscaler/eligibility.h"

namespace scalerace::autoscaler {

// Upstream: utilization.Calculate.
double utilization(Context& context, const DrainRules& rules, cluster::Slot slot, Time now) {
  const cluster::ClusterSnapshot& snapshot = context.view.snapshot();
  const Node& node = snapshot[slot].node;
  Resources used = context.catalog.allocatable(node.shape);
  used -= snapshot.free(slot);
  if (!node.status.ready) {
    for (const cluster::PodInfo& pod : snapshot[slot].pods) {
      if (rules.is_long_terminating(pod, now)) used -= context.catalog.request(pod.workload);
    }
  }
  return context.catalog.utilization(node.shape, used, snapshot[slot].daemons,
                                     context.flags_of(node.group).ignore_daemonsets_utilization,
                                     judged_by_gpus(context.catalog, context.release, node.group));
}

// Upstream: Checker.unremovableReasonAndNodeUtilization and filterOutOngoingDeletions.
std::optional<NodeVerdict> unremovable_reason(Context& context, const DrainRules& rules,
                                              const ClusterStateRegistry& registry,
                                              const DeletionTracker& deletions, cluster::Slot slot,
                                              Time now) {
  const Node& node = context.view.snapshot()[slot].node;
  if (now < being_deleted_until(node)) return NodeVerdict::kBeingDeleted;
  if (node.spec.scale_down_disabled) return NodeVerdict::kScaleDownDisabled;
  if (!node.status.ready && !context.flags.scale_down_unready_enabled) return NodeVerdict::kUnready;
  const GroupFlags& flags = context.flags_of(node.group);
  const double threshold = judged_by_gpus(context.catalog, context.release, node.group)
                               ? flags.gpu_utilization_threshold
                               : flags.utilization_threshold;
  const double used = utilization(context, rules, slot, now);
  if (context.release.threshold_inclusive ? used > threshold : used >= threshold)
    return NodeVerdict::kUtilized;
  if (context.release.actuator && deletions.contains(node.id)) return NodeVerdict::kBeingDeleted;
  const bool starting = registry.readiness(node.group).state_of(node, now) == NodeState::kNotStarted;
  if ((starting && context.release.hides_starting_nodes) || !context.manages(node))
    return NodeVerdict::kNotJudged;
  return std::nullopt;
}

}  // namespace scalerace::autoscaler
