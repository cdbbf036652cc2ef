#include <fmt/format.h>

#include <utility>
#include <vector>

#include "checks/narration.h"
#include "checks/narrator.h"
#include "checks/subjects.h"
#include "input/words.h"

namespace scalerace {
namespace {

const char* loop_exit_words(LoopExit exit) {
  switch (exit) {
    case LoopExit::kNoReadyNodes: return "cut its loop short: no node was Ready";
    case LoopExit::kRefreshFailed: return "cut its loop short: it could not refresh the node groups";
    case LoopExit::kRemovedUnregistered: return "cut its loop short to remove machines that never registered";
    case LoopExit::kClusterUnhealthy: return "cut its loop short: too many nodes were unready";
    case LoopExit::kRemovedErrored: return "cut its loop short to remove machines that failed to launch";
    case LoopExit::kSizeRepaired: return "cut its loop short after correcting a group's target";
    case LoopExit::kSizeRepairFailed: return "cut its loop short: it failed to correct a group's target";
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
    case PendingVerdict::kTooYoung: return "left the pending pods of {0} alone{2}: they are too new";
    case PendingVerdict::kClusterFull: return "could add no node for {0}: the cluster is at its limit";
    case PendingVerdict::kNeedNodes: return "found that the pending pods of {0} need new nodes";
    case PendingVerdict::kAtMaximum: return "passed over {1} for {0}: it is at its maximum";
    case PendingVerdict::kBackedOff: return "passed over {1} for {0}: it is backed off{2}";
    case PendingVerdict::kUnhealthy: return "passed over {1} for {0}: too few of its nodes are Ready";
    case PendingVerdict::kTopologyForbids: return "passed over {1} for {0}: affinity or spread rules it out";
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
    case NodeVerdict::kAtMinimum: return "kept {0}: {1} is at its minimum";
    case NodeVerdict::kBeingDeleted: return "took {0} to be on the way out already";
    case NodeVerdict::kScaleDownDisabled: return "kept {0}: an annotation disables scale-down";
    case NodeVerdict::kGroupCoolingDown: return "kept {0}: {1} is cooling down{3}";
    case NodeVerdict::kNotReplicated: return "kept {0}: no controller would recreate pod {2}";
    case NodeVerdict::kSystemPod: return "kept {0}: {2} is in kube-system and has no disruption budget";
    case NodeVerdict::kNotSafeToEvict: return "kept {0}: {2} is annotated as not safe to evict";
    case NodeVerdict::kLocalStorage: return "kept {0}: {2} uses local storage";
    case NodeVerdict::kDisruptionBudget: return "kept {0}: the disruption budget of {2} allows no eviction";
    case NodeVerdict::kNoPlaceToMove: return "kept {0}: a pod of {2} fits on no other node";
  }
  return "";
}

const char* hold_words(ScaleDownHold hold) {
  switch (hold) {
    case ScaleDownHold::kNone: return "stopped holding back scale-down";
    case ScaleDownHold::kDisabled: return "held back scale-down: it is disabled";
    case ScaleDownHold::kAfterAdd: return "held back scale-down{} after a scale-up";
    case ScaleDownHold::kAfterDelete: return "held back scale-down{} after a deletion";
    case ScaleDownHold::kAfterFailure: return "held back scale-down{} after one failed";
    case ScaleDownHold::kPendingPods: return "held back scale-down while pods are pending";
    case ScaleDownHold::kDrainInProgress: return "held back scale-down while a drain is in progress";
  }
  return "";
}

const char* failure_words(Outcome outcome) {
  switch (outcome) {
    case Outcome::kOk: return "";
    case Outcome::kAtMinimum: return "the group is at its minimum";
    case Outcome::kAboveMaximum: return "the group would be above its maximum";
    case Outcome::kRollingUpdate: return "the group is in a rolling update";
    case Outcome::kWouldDeleteNodes: return "the provider took that for an attempt to delete existing nodes";
    case Outcome::kRejected: return "the provider rejected the new size";
    case Outcome::kApiError: return "an API request failed";
    case Outcome::kPodsAppeared: return "new pods had arrived";
    case Outcome::kEvictionFailed: return "a pod could not be evicted in time";
  }
  return "";
}

const char* removal_reason_words(SizeReason reason) {
  switch (reason) {
    case SizeReason::kUnneeded: return " (unneeded)";
    case SizeReason::kUnregistered: return " (never registered)";
    case SizeReason::kCreateError: return " (failed to launch)";
    case SizeReason::kSizeRepair: return " (the target has long been above the nodes that exist)";
    case SizeReason::kOrderTimedOut: return " (the order timed out)";
    default: return "";
  }
}

// {0} is what the metrics recommend.
const char* hpa_rule_words(HpaRule rule) {
  switch (rule) {
    case HpaRule::kMetrics: return "";
    case HpaRule::kTolerated: return ", which is within the tolerance";
    case HpaRule::kMetricsFailed: return "it could not get its metrics";
    case HpaRule::kScaledToZero: return "it leaves a workload at zero alone";
    case HpaRule::kAboveMax: return "the count was above maxReplicas";
    case HpaRule::kBelowMin: return "the count was below minReplicas";
    case HpaRule::kStabilized: return "; that asks for {}, but the stabilization window holds it back";
    case HpaRule::kRateLimited: return "; that asks for {}, but the scaling rate is limited";
    case HpaRule::kMinReplicas: return "; that asks for {}, which is below minReplicas";
    case HpaRule::kMaxReplicas: return "; that asks for {}, which is above maxReplicas";
    case HpaRule::kZeroBecomesOne: return "; that asks for 0, which became 1 without a look at minReplicas";
    case HpaRule::kForbiddenWindow: return "; that asks for {}, but the last rescale is too recent";
  }
  return "";
}

// Such as `2 Ready, 1 upcoming`, without the counts of 0.
std::string nonzero_counts(std::initializer_list<std::pair<int, const char*>> counts) {
  std::string text;
  for (const auto& [count, word] : counts) {
    if (count != 0) text += fmt::format(", {} {}", count, word);
  }
  return text;
}

}  // namespace

std::string Narrator::operator()(const record::LoopStarted& loop) const {
  return loop.number > 0 ? fmt::format("started loop {}", loop.number) : "started a loop";
}

std::string Narrator::operator()(const record::LoopEnded& loop) const { return loop_exit_words(loop.exit); }

std::string Narrator::operator()(const record::PendingSeen& seen) const {
  return fmt::format("saw {} of {}", count_of(seen.pods, "pending pod"), name(seen.workload));
}

std::string Narrator::operator()(const record::GroupSeen& seen) const {
  return fmt::format("saw {} at target {}: {} Ready{}, {} upcoming", name(seen.group), seen.target,
                     seen.ready,
                     nonzero_counts({{seen.unready, "unready"},
                                     {seen.not_started, "starting"},
                                     {seen.deleted, "being deleted"},
                                     {seen.unregistered, "unregistered"},
                                     {seen.long_unregistered, "long unregistered"},
                                     {seen.errored, "failed to launch"}}),
                     seen.upcoming);
}

std::string Narrator::operator()(const record::PendingJudged& judged) const {
  return fmt::format(fmt::runtime(pending_verdict_words(judged.verdict)), name(judged.workload),
                     name(judged.group), lasting(judged.until));
}

std::string Narrator::operator()(const record::ScaleUpPlanned& plan) const {
  std::string order =
      fmt::format("decided to add {} to {}", count_of(plan.to - plan.from, "node"), name(plan.group));
  if (plan.pods == 0) return order;
  return fmt::format("{} for {}, believing {} on the way", order, count_of(plan.pods, "pending pod"),
                     plan.upcoming == 0 ? "no node" : count_of(plan.upcoming, "node"));
}

std::string Narrator::operator()(const record::OrderChanged& order) const {
  const std::string group = name(order.group);
  const std::string backoff =
      order.backoff_until > at_ ? "; backed off from the group" + lasting(order.backoff_until) : "";
  switch (order.outcome) {
    case OrderOutcome::kOpened: return fmt::format("began to wait for the new nodes of {}", group);
    case OrderOutcome::kFulfilled: return fmt::format("took the scale-up of {} to be complete", group);
    case OrderOutcome::kTimedOut:
      return fmt::format("gave up on the scale-up of {}: timed out{}", group, backoff);
    case OrderOutcome::kCreateErrors: return fmt::format("saw launches fail in {}{}", group, backoff);
    case OrderOutcome::kIncreaseFailed: return fmt::format("saw its call to grow {} fail{}", group, backoff);
  }
  return {};
}

std::string Narrator::operator()(const record::NodeJudged& judged) const {
  std::string timer = lasting(judged.until);
  if (judged.verdict == NodeVerdict::kUnneeded && !timer.empty()) timer = "; the timer runs" + timer;
  return fmt::format(fmt::runtime(node_verdict_words(judged.verdict)), machines(), name(judged.group),
                     name(judged.workload), timer,
                     records_.size() == 1 ? fmt::format(" of {}%", judged.utilization) : "");
}

std::string Narrator::operator()(const record::ScaleDownHeld& held) const {
  return fmt::format(fmt::runtime(hold_words(held.hold)), lasting(held.until));
}

std::string Narrator::operator()(const record::ScaleDownStarted& start) const {
  const char* nodes = one_or_many("node", "nodes");
  if (start.pods == 0) return fmt::format("chose to remove the empty {} {}", nodes, machines());
  return fmt::format("chose to drain {} {} of {}", nodes, machines(), count_of(pods(), "pod"));
}

std::string Narrator::operator()(const record::ScaleDownEnded& end) const {
  if (end.outcome == Outcome::kOk) return "took the scale-down of " + machines() + " to be done";
  return fmt::format("gave up the scale-down of {}: {}", machines(), failure_words(end.outcome));
}

std::string Narrator::operator()(const record::RemovalRequested& removal) const {
  int nameless = 0;
  for (const Record& each : records_) nameless += each.as<record::RemovalRequested>()->nameless;
  const char* reason = removal_reason_words(removal.reason);
  if (removal.machines.empty()) {
    return fmt::format("asked to shrink {} by {}, naming no machine{}", name(removal.group), nameless,
                       reason);
  }
  return fmt::format("asked to delete {}{}{}", machines(),
                     nameless > 0 ? ", with " + count_of(nameless, "placeholder") : "", reason);
}

std::string Narrator::operator()(const record::RemovalEnded& end) const {
  if (end.outcome == Outcome::kOk) return fmt::format("saw its call to shrink {} succeed", name(end.group));
  return fmt::format("saw its call to shrink {} fail: {}", name(end.group), failure_words(end.outcome));
}

std::string Narrator::operator()(const record::HpaSynced& sync) const {
  const std::string decision =
      sync.desired == sync.current
          ? fmt::format("kept {} at {}", name(sync.workload), sync.current)
          : fmt::format("decided to take {} from {} to {}", name(sync.workload), sync.current, sync.desired);
  return decision + ": " + narrate_reason(sync);
}

std::string narrate_reason(const record::HpaSynced& sync) {
  std::string rule = fmt::format(fmt::runtime(hpa_rule_words(sync.rule)), sync.recommended);
  if (!read_metrics(sync)) return rule;
  const std::string set_aside =
      nonzero_counts({{sync.unready, "unready"}, {sync.missing, "without metrics"}});
  return fmt::format(
      "the metric is at {}% of its target{}{}", sync.ratio,
      set_aside.empty() ? "" : fmt::format(" ({} counted{})", count_of(sync.counted, "pod"), set_aside),
      rule);
}

}  // namespace scalerace
