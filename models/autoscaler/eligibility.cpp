#include "models/autoscaler/eligibility.h"

namespace scalerace::autoscaler {

double utilization(Context& context, cluster::Slot slot) {
  const cluster::ClusterSnapshot& snapshot = context.view.snapshot();
  const Node& node = snapshot[slot].node;
  Resources used = context.catalog.allocatable(node.shape);
  used -= snapshot.free(slot);
  return context.catalog.utilization(node.shape, used, snapshot[slot].daemons,
                                     context.flags_of(node.group).ignore_daemonsets_utilization);
}

// Upstream: Checker.unremovableReasonAndNodeUtilization and filterOutOngoingDeletions.
std::optional<NodeVerdict> unremovable_reason(Context& context, const ClusterStateRegistry& registry,
                                              const DeletionTracker& deletions, cluster::Slot slot,
                                              Time now) {
  const Node& node = context.view.snapshot()[slot].node;
  if (now < being_deleted_until(node)) return NodeVerdict::kBeingDeleted;
  if (node.spec.scale_down_disabled) return NodeVerdict::kScaleDownDisabled;
  const GroupFlags& flags = context.flags_of(node.group);
  const double threshold =
      context.catalog.has_gpu(node.shape) ? flags.gpu_utilization_threshold : flags.utilization_threshold;
  const double used = utilization(context, slot);
  if (context.release.threshold_inclusive ? used > threshold : used >= threshold)
    return NodeVerdict::kUtilized;
  if (context.release.actuator && deletions.contains(node.id)) return NodeVerdict::kBeingDeleted;
  const bool starting = registry.readiness(node.group).state_of(node, now) == NodeState::kNotStarted;
  if ((starting && context.release.hides_starting_nodes) || !context.manages(node))
    return NodeVerdict::kNotJudged;
  return std::nullopt;
}

}  // namespace scalerace::autoscaler
