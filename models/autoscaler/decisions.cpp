#include "models/autoscaler/decisions.h"

#include <fmt/format.h>

#include "input/words.h"
#include "trace/narration.h"

namespace scalerace::autoscaler {
namespace {

const char* loop_exit_words(LoopExit exit) {
  switch (exit) {
    case LoopExit::kNoReadyNodes: return "ended its loop early: no node was Ready";
    case LoopExit::kRefreshFailed: return "ended its loop early: it could not refresh the node groups";
    case LoopExit::kUnlistedNode:
      return "ended its loop early: a node belongs to a MachineDeployment that is not in its --nodes";
    case LoopExit::kFailed: return "ended its loop early with an error";
    case LoopExit::kRemovedUnregistered:
      return "ended its loop early to remove machines that never registered";
    case LoopExit::kClusterUnhealthy: return "ended its loop early: too many nodes were unready";
    case LoopExit::kRemovedErrored: return "ended its loop early to remove machines that failed to launch";
    case LoopExit::kSizeRepaired: return "ended its loop early after correcting a group's target";
    case LoopExit::kSizeRepairFailed: return "ended its loop early: DecreaseTargetSize failed";
    case LoopExit::kScaleUpFailed: return "ended its loop with a failed scale-up";
    case LoopExit::kScaledUp: return "ended its loop with a scale-up";
    case LoopExit::kScaleDownFailed: return "ended its loop with a failed scale-down";
    case LoopExit::kCompleted: return "completed its loop";
  }
  return "";
}

// {0} is the workload, {1} the group and {2} how long it lasts.
const char* pending_verdict_words(PendingVerdict verdict) {
  switch (verdict) {
    case PendingVerdict::kExpendable: return "ignored the pending pods of {0}: their priority is expendable";
    case PendingVerdict::kCovered:
      return "expected the pending pods of {0} to fit existing or upcoming nodes";
    case PendingVerdict::kTooYoung: return "did not act on the pending pods of {0}{2}: they are too new";
    case PendingVerdict::kClusterFull: return "could add no node for {0}: the cluster is at its limit";
    case PendingVerdict::kNeedNodes: return "found that the pending pods of {0} need new nodes";
    case PendingVerdict::kAtMaximum: return "skipped {1} for {0}: it is at its maximum";
    case PendingVerdict::kBackedOff: return "skipped {1} for {0}: it is backed off{2}";
    case PendingVerdict::kCannotLaunch:
      return "skipped {1} for {0}: the cloud has not launched the instances that it wants already";
    case PendingVerdict::kHeldByPolicy: return "chose {1} for {0}, but the policy allowed no new node";
    case PendingVerdict::kUnhealthy: return "skipped {1} for {0}: too few of its nodes are Ready";
    case PendingVerdict::kTopologyForbids:
      return "skipped {1} for {0}: affinity, spread, a port or a volume rules it out";
    case PendingVerdict::kTemplateTooSmall:
      return "skipped {1} for {0}: with no node to copy, its template keeps 100m cpu and a pod for "
             "kube-proxy";
    case PendingVerdict::kTemplateDiffers:
      return "skipped {1} for {0}: with no node to copy, it goes by a template that the pods do not fit";
    case PendingVerdict::kCopyDiffers:
      return "skipped {1} for {0}: the pods do not fit the node that it took as the template in this loop";
    case PendingVerdict::kCandidate: return "found that new nodes of {1} would suit {0}";
  }
  return "";
}

// {0} is the nodes, {1} their group, {2} the blocking workload, {3} how long it lasts and {4} the
// utilisation.
const char* node_verdict_words(NodeVerdict verdict) {
  switch (verdict) {
    case NodeVerdict::kNotJudged: return "did not consider {0} for scale-down";
    case NodeVerdict::kUnneeded: return "found {0} unneeded{3}";
    case NodeVerdict::kUtilized: return "kept {0}: utilisation{4} is not below the threshold";
    case NodeVerdict::kAtMinimum: return "kept {0}: {1} is not above its minimum";
    case NodeVerdict::kBeingDeleted: return "saw that {0} is already being deleted";
    case NodeVerdict::kScaleDownDisabled: return "kept {0}: an annotation disables scale-down";
    case NodeVerdict::kGroupCoolingDown: return "kept {0}: {1} is cooling down{3}";
    case NodeVerdict::kNotReplicated: return "kept {0}: no controller would recreate pod {2}";
    case NodeVerdict::kSystemPod: return "kept {0}: {2} is in kube-system and has no disruption budget";
    case NodeVerdict::kNotSafeToEvict: return "kept {0}: {2} is annotated as not safe to evict";
    case NodeVerdict::kLocalStorage: return "kept {0}: {2} uses local storage";
    case NodeVerdict::kDisruptionBudget: return "kept {0}: the disruption budget of {2} allows no eviction";
    case NodeVerdict::kNoPlaceToMove: return "kept {0}: a pod of {2} fits on no other node";
    case NodeVerdict::kCustomController: return "kept {0}: a custom controller owns the pods of {2}";
    case NodeVerdict::kTooFewReplicas: return "kept {0}: {2} has fewer replicas than min-replica-count";
    case NodeVerdict::kUnready: return "kept {0}: scale-down of unready nodes is disabled";
    case NodeVerdict::kHeldByPolicy: return "kept {0}: it is unneeded, but the policy did not let it go";
    case NodeVerdict::kDrainUndone:
      return "kept {0}: the last such drain needed a new node, and the demand has not fallen";
    case NodeVerdict::kAwaitsCompletion:
      return "kept {0} until a pod that is evicted only on completion has finished";
  }
  return "";
}

const char* hold_words(ScaleDownHold hold) {
  switch (hold) {
    case ScaleDownHold::kNone: return "resumed scale-down";
    case ScaleDownHold::kDisabled: return "paused scale-down: it is disabled";
    case ScaleDownHold::kAfterAdd: return "paused scale-down{} after a scale-up";
    case ScaleDownHold::kAfterDelete: return "paused scale-down{} after a deletion";
    case ScaleDownHold::kAfterFailure: return "paused scale-down{} after one failed";
    case ScaleDownHold::kPendingPods: return "paused scale-down while pods are pending";
    case ScaleDownHold::kDrainInProgress: return "paused scale-down while a drain is in progress";
  }
  return "";
}

DrainBlocker drain_blocker(NodeVerdict verdict) {
  switch (verdict) {
    case NodeVerdict::kScaleDownDisabled: return DrainBlocker::kScaleDownDisabled;
    case NodeVerdict::kNotReplicated: return DrainBlocker::kNotReplicated;
    case NodeVerdict::kSystemPod: return DrainBlocker::kSystemPod;
    case NodeVerdict::kNotSafeToEvict: return DrainBlocker::kNotSafeToEvict;
    case NodeVerdict::kLocalStorage: return DrainBlocker::kLocalStorage;
    case NodeVerdict::kDisruptionBudget: return DrainBlocker::kDisruptionBudget;
    case NodeVerdict::kCustomController: return DrainBlocker::kCustomController;
    case NodeVerdict::kTooFewReplicas: return DrainBlocker::kTooFewReplicas;
    default: return DrainBlocker::kNone;
  }
}

}  // namespace

std::string describe(const LoopStarted& loop, const Narration&) {
  return loop.number > 0 ? fmt::format("started loop {}", loop.number) : "started a loop";
}

Weight weigh(const LoopStarted&, const Record&) { return Weight::kNoise; }
ChainUse chain_use(const LoopStarted&, const Record&) { return ChainUse::kNone; }

std::string describe(const LoopEnded& loop, const Narration&) { return loop_exit_words(loop.exit); }

Weight weigh(const LoopEnded& r, const Record&) {
  return detail_if(r.exit != LoopExit::kCompleted && r.exit != LoopExit::kScaledUp);
}
ChainUse chain_use(const LoopEnded& loop, const Record&) {
  if (loop.exit == LoopExit::kCompleted) return ChainUse::kNone;
  return loop.exit == LoopExit::kScaledUp ? ChainUse::kLink : ChainUse::kStep;
}

std::string describe(const PendingSeen& seen, const Narration& told) {
  return fmt::format("saw {} of {}", count_of(seen.pods, "pending pod"), told.name(seen.workload));
}

Weight weigh(const PendingSeen& r, const Record&) { return detail_if(r.pods > 0); }
ChainUse chain_use(const PendingSeen&, const Record&) { return ChainUse::kLink; }

std::string describe(const GroupSeen& seen, const Narration& told) {
  return fmt::format("saw group {} at target {}: {} Ready{}, {} upcoming", told.name(seen.group), seen.target,
                     seen.ready,
                     nonzero_counts({{seen.unready, "unready"},
                                     {seen.not_started, "starting"},
                                     {seen.deleted, "being deleted"},
                                     {seen.unregistered, "unregistered"},
                                     {seen.long_unregistered, "long unregistered"},
                                     {seen.errored, "failed to launch"}}),
                     seen.upcoming);
}

Weight weigh(const GroupSeen&, const Record&) { return Weight::kDetail; }
ChainUse chain_use(const GroupSeen&, const Record& record) {
  return record.at > 0s ? ChainUse::kStep : ChainUse::kLink;
}

std::string describe(const PendingJudged& judged, const Narration& told) {
  return fmt::format(fmt::runtime(pending_verdict_words(judged.verdict)), told.name(judged.workload),
                     told.name(judged.group), told.lasting(judged.until));
}

Weight weigh(const PendingJudged& r, const Record&) {
  return detail_if(r.verdict != PendingVerdict::kCandidate);
}

std::string describe(const ScaleUpPlanned& plan, const Narration& told) {
  std::string words =
      fmt::format("decided to add {} to {}", count_of(plan.to - plan.from, "node"), told.name(plan.group));
  if (plan.pods == 0) return words;
  return fmt::format("{} for {}, and saw {}", words, count_of(plan.pods, "pending pod"),
                     plan.upcoming == 0 ? "no upcoming node" : count_of(plan.upcoming, "upcoming node"));
}

Weight weigh(const ScaleUpPlanned&, const Record&) { return Weight::kDetail; }

std::string describe(const ScaleUpChanged& order, const Narration& told) {
  const std::string group = told.name(order.group);
  const std::string backoff =
      order.backoff_until > told.at ? "; backed off from the group" + told.lasting(order.backoff_until) : "";
  switch (order.outcome) {
    case ScaleUpOutcome::kOpened: return fmt::format("began to wait for the new nodes of {}", group);
    case ScaleUpOutcome::kFulfilled: return fmt::format("considered the scale-up of {} complete", group);
    case ScaleUpOutcome::kTimedOut:
      return fmt::format("gave up on the scale-up of {}: timed out{}", group, backoff);
    case ScaleUpOutcome::kCreateErrors: return fmt::format("saw launches fail in {}{}", group, backoff);
    case ScaleUpOutcome::kIncreaseFailed:
      return fmt::format("saw its call to grow {} fail{}", group, backoff);
  }
  return {};
}

Weight weigh(const ScaleUpChanged& r, const Record&) {
  return key_step_if(!is_any(r.outcome, ScaleUpOutcome::kOpened, ScaleUpOutcome::kFulfilled));
}

std::string describe(const NodeJudged& judged, const Narration& told) {
  std::string timer = told.lasting(judged.until);
  if (judged.verdict == NodeVerdict::kUnneeded && !timer.empty())
    timer = "; a node must stay so" + timer + " before it is removed";
  return fmt::format(fmt::runtime(node_verdict_words(judged.verdict)), told.machines(),
                     told.name(judged.group), told.name(judged.workload), timer,
                     told.records.size() == 1 ? fmt::format(" of {}%", judged.utilization) : "");
}

Weight weigh(const NodeJudged& r, const Record&) {
  return detail_if(r.verdict == NodeVerdict::kUnneeded || is_blocked_by_pod(r.verdict));
}
bool same_step(const NodeJudged& a, const NodeJudged& b) {
  return a.group == b.group && a.verdict == b.verdict && a.workload == b.workload && a.until == b.until;
}

std::string describe(const ScaleDownHeld& held, const Narration& told) {
  return fmt::format(fmt::runtime(hold_words(held.hold)), told.lasting(held.until));
}

Weight weigh(const ScaleDownHeld& r, const Record&) { return detail_if(r.hold != ScaleDownHold::kNone); }

Traits traits(const LoopStarted& loop) { return {.loop = LoopStep::kStarted, .loop_number = loop.number}; }

Traits traits(const LoopEnded& loop) {
  const bool reached = reached_scale_up(loop.exit);
  return {.loop = reached ? LoopStep::kEnded : LoopStep::kAborted,
          .loop_exit = loop.exit == LoopExit::kCompleted ? "" : name_of(loop.exit),
          .state = int{reached}};
}

Traits traits(const PendingSeen& seen) { return {.believed = {.pending_pods = seen.pods}}; }

Traits traits(const GroupSeen& seen) {
  return {.believed = {.target = seen.target,
                       .ready_nodes = seen.ready,
                       .deleted_nodes = seen.deleted,
                       .upcoming_nodes = seen.upcoming}};
}

Traits traits(const PendingJudged& judged) {
  return {.state = static_cast<int>(judged.verdict),
          .is_verdict = judged.verdict != PendingVerdict::kCandidate};
}

Traits traits(const ScaleUpPlanned& plan) {
  return {.believed = {.upcoming_nodes = plan.upcoming}, .loop = LoopStep::kActed};
}

Traits traits(const NodeJudged& judged) {
  return {.state = static_cast<int>(judged.verdict),
          .is_verdict = judged.verdict != NodeVerdict::kBeingDeleted,
          .drain_blocker = drain_blocker(judged.verdict)};
}

Traits traits(const ScaleDownHeld& held) { return {.state = static_cast<int>(held.hold)}; }

}  // namespace scalerace::autoscaler
