// Why the autoscaler keeps a node.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "input/words.h"
#include "models/autoscaler/eligibility.h"
#include "models/autoscaler/explainer.h"

namespace scalerace::autoscaler {
namespace {

const char* summary_of(NodeVerdict verdict) {
  switch (verdict) {
    case NodeVerdict::kNotJudged: return "not considered for scale-down";
    case NodeVerdict::kUnneeded: return "unneeded, and waiting to be removed";
    case NodeVerdict::kUtilized: return "kept: utilisation is too high";
    case NodeVerdict::kAtMinimum: return "kept: the group is not above its minimum";
    case NodeVerdict::kBeingDeleted: return "being removed by the autoscaler";
    case NodeVerdict::kScaleDownDisabled: return "kept by the scale-down-disabled annotation";
    case NodeVerdict::kGroupCoolingDown: return "kept: the group is cooling down";
    case NodeVerdict::kNotReplicated: return "kept by a pod without a controller";
    case NodeVerdict::kSystemPod: return "kept by a kube-system pod";
    case NodeVerdict::kNotSafeToEvict: return "kept by a pod that is not safe to evict";
    case NodeVerdict::kLocalStorage: return "kept by a pod with local storage";
    case NodeVerdict::kDisruptionBudget: return "kept by a disruption budget";
    case NodeVerdict::kNoPlaceToMove: return "kept by a pod that fits nowhere else";
    case NodeVerdict::kCustomController: return "kept by a pod of a custom controller";
    case NodeVerdict::kTooFewReplicas: return "kept by a workload with too few replicas";
    case NodeVerdict::kUnready: return "kept: scale-down of unready nodes is disabled";
    case NodeVerdict::kHeldByPolicy: return "unneeded, but kept by the policy";
    case NodeVerdict::kDrainUndone: return "kept: the last such drain needed a new node";
    case NodeVerdict::kAwaitsCompletion: return "unneeded, and waiting for a pod to finish";
  }
  return "";
}

// The flag that a hold obeys, and the value that ends it.
std::pair<const char*, const char*> flag_behind(ScaleDownHold hold) {
  switch (hold) {
    case ScaleDownHold::kDisabled: return {"scale-down-enabled", "true"};
    case ScaleDownHold::kAfterAdd: return {"scale-down-delay-after-add", "0s"};
    case ScaleDownHold::kAfterDelete: return {"scale-down-delay-after-delete", "0s"};
    case ScaleDownHold::kAfterFailure: return {"scale-down-delay-after-failure", "0s"};
    default: return {};
  }
}

const char* headline_of(ScaleDownHold hold) {
  switch (hold) {
    case ScaleDownHold::kNone: return "";
    case ScaleDownHold::kDisabled: return "scale-down is disabled";
    case ScaleDownHold::kAfterAdd: return "scale-down is paused after a scale-up";
    case ScaleDownHold::kAfterDelete: return "scale-down is paused after a deletion";
    case ScaleDownHold::kAfterFailure: return "scale-down is paused after one failed";
    case ScaleDownHold::kPendingPods: return "scale-down is paused while pods are pending";
    case ScaleDownHold::kDrainInProgress: return "this release drains one node at a time";
  }
  return "";
}

}  // namespace

std::string AutoscalerExplainer::explain_kept(GroupId group, const std::vector<MachineId>& nodes,
                                              Reasons& reasons) const {
  const size_t first = reasons.size();
  add_obstacles(group, reasons);
  const LastRecord* last = query.then.last<NodeJudged>(group, {}, nodes.front());
  if (last == nullptr) {
    if (!settings().flags.scale_down_enabled) add_hold(kLongAgo, reasons);
    reasons.push_back(
        blamed({"not-seen", kActor, "has not looked at it yet", flags({"scan-interval"})}, Blame::kDelay));
    return "not yet evaluated by the autoscaler";
  }
  const auto& judged = last->as<NodeJudged>();
  const size_t obstacles = reasons.size();
  // A block that was confirmed is not recorded again, so its time for a recheck may be long past.
  const bool expired = judged.verdict != NodeVerdict::kUnneeded && judged.until < query.focus.at;
  Reason verdict = explain_verdict(judged, query.reason<NodeJudged>(group, nodes, name_of(judged.verdict), {},
                                                                    expired ? kNever : judged.until));
  if (is_blocked_by_pod(judged.verdict))
    verdict.settings.push_back(flags({"unremovable-node-recheck-timeout"}).front());
  const bool is_over = block_is_over(*last);
  // What halts the autoscaler matters only if the verdict is out of date, or if it outlasts the node's wait.
  const bool stands = verdict.blame == Blame::kRule && !is_over;
  for (Reason& obstacle : std::span(reasons).subspan(first, obstacles - first)) {
    const bool outlasts =
        judged.verdict == NodeVerdict::kUnneeded && obstacle.timer.value_or(kNever) > judged.until;
    if (stands && !outlasts) obstacle.blame = Blame::kNone;
  }
  reasons.push_back(std::move(verdict));
  if (is_over) {
    reasons.push_back(blamed({"awaiting-recheck",
                              kActor,
                              "does not look at a blocked node again for a while",
                              flags({"unremovable-node-recheck-timeout"}),
                              {},
                              {},
                              last->ended},
                             Blame::kOrigin,
                             "that block is over, but the autoscaler has not rechecked it yet",
                             change("unremovable-node-recheck-timeout", "0s")));
  } else {
    add_behind_verdict(judged, reasons);
  }
  return summary_of(judged.verdict);
}

explain::Reason AutoscalerExplainer::explain_verdict(const NodeJudged& judged, Reason reason) const {
  const GroupId group = judged.group;
  const auto by = [&](SettingValues values, SettingValues lift) {
    reason.settings = std::move(values);
    return blamed(reason, Blame::kRule, "", std::move(lift));
  };
  const auto by_flag = [&](std::string_view flag, const char* value, GroupId own = {}) {
    return by(flags({flag}, own), change(flag, value, own));
  };
  const auto may_evict = [&](WorkloadId workload) {
    return SettingValues{
        query.workload_change(workload, fmt::format("annotations.{}", kSafeToEvictAnnotation), "\"true\"")};
  };
  switch (judged.verdict) {
    case NodeVerdict::kUnneeded:
      reason = by_flag(
          query.state.find(judged.machine)->ready ? "scale-down-unneeded-time" : "scale-down-unready-time",
          "0s", group);
      if (judged.until < query.focus.at) reason.blame = Blame::kDelay;
      return reason;
    case NodeVerdict::kUtilized: return explain_utilization(judged, std::move(reason));
    case NodeVerdict::kAtMinimum: {
      const int minimum = query.catalog.spec(group).min;
      if (query.state.bounds(group).min > minimum)
        return by({query.group_field(group, "pool.min", std::to_string(query.catalog.spec(group).pool->min))},
                  {});
      const int lower = std::max(0, std::min(minimum, query.state.of(group).target.value_or(0)) - 1);
      SettingValues lift;
      if (lower < minimum) lift = {query.group_field(group, "min", std::to_string(lower))};
      reason = by({query.group_field(group, "min", std::to_string(minimum))}, lift);
      if (query.state.of(group).target <= minimum) return reason;
      return blamed(reason, Blame::kDelay, "the autoscaler has not seen it grow yet");
    }
    case NodeVerdict::kGroupCoolingDown: {
      SettingValues lift;
      for (const char* flag :
           {"scale-down-delay-after-add", "scale-down-delay-after-delete", "scale-down-delay-after-failure"})
        std::ranges::copy(change(flag, "0s"), std::back_inserter(lift));
      return by(flags({"scale-down-delay-type-local", "scale-down-delay-after-add",
                       "scale-down-delay-after-delete", "scale-down-delay-after-failure"}),
                lift);
    }
    case NodeVerdict::kSystemPod: return by_flag("skip-nodes-with-system-pods", "false");
    case NodeVerdict::kLocalStorage: return by_flag("skip-nodes-with-local-storage", "false");
    case NodeVerdict::kCustomController:
      return by(flags({"skip-nodes-with-custom-controller-pods"}), may_evict(judged.workload));
    case NodeVerdict::kTooFewReplicas: return by_flag("min-replica-count", "0");
    case NodeVerdict::kUnready: return by_flag("scale-down-unready-enabled", "true");
    case NodeVerdict::kNotReplicated: return by({}, may_evict(judged.workload));
    case NodeVerdict::kNotSafeToEvict:
      return by({{std::string(kSafeToEvictAnnotation), "false"}}, may_evict(judged.workload));
    case NodeVerdict::kAwaitsCompletion:
      for (const WorkloadId workload : query.state.find(judged.machine)->pods) {
        const Labels annotations = query.then.spec(workload).annotations;
        const auto found = annotations.find(kSafeToEvictAnnotation);
        if (found != annotations.end() && found->second == "on-completion")
          return by({{found->first, found->second}}, may_evict(workload));
      }
      return blamed(reason, Blame::kDelay);
    case NodeVerdict::kDisruptionBudget:
      if (!query.then.budget(judged.workload)) return by({}, {});
      return by(query.budgets({judged.workload}), query.lift_budget(judged.workload));
    case NodeVerdict::kHeldByPolicy:
    case NodeVerdict::kDrainUndone:
    case NodeVerdict::kNoPlaceToMove:
    case NodeVerdict::kScaleDownDisabled: return by({}, {});
    case NodeVerdict::kNotJudged:
    case NodeVerdict::kBeingDeleted: break;
  }
  return blamed(reason, Blame::kDelay);
}

// The record has the utilisation at which the verdict was first reached, which may be long out of date.
explain::Reason AutoscalerExplainer::explain_utilization(const NodeJudged& judged, Reason reason) const {
  const MachineState& node = *query.state.find(judged.machine);
  const bool by_gpus = judged_by_gpus(query.catalog, release(), judged.group);
  Resources used;
  Resources daemons;
  for (const WorkloadId workload : node.pods) {
    used += query.catalog.request(workload);
    if (query.catalog.is_daemon_set(workload)) daemons += query.catalog.request(workload);
  }
  const GroupFlags own = flags_for(judged.group).group;
  const double now =
      query.catalog.utilization(node.shape, used, daemons, own.ignore_daemonsets_utilization, by_gpus);
  const auto percent = static_cast<int>(100 * now);
  if (percent != judged.utilization)
    reason.message += fmt::format("; that of {} is now {}%", query.names.of(node.group, node.id), percent);
  const char* flag = by_gpus ? "scale-down-gpu-utilization-threshold" : "scale-down-utilization-threshold";
  reason.settings = flags({flag}, judged.group);
  if (now < (by_gpus ? own.gpu_utilization_threshold : own.utilization_threshold))
    return blamed(reason, Blame::kDelay, "the autoscaler has not seen it fall yet");
  const int next_step = percent - percent % 5 + 5;
  const std::string enough = fmt::format("{}", next_step / 100.0);
  return blamed(reason, Blame::kRule, "", now < 1 ? change(flag, enough, judged.group) : SettingValues());
}

// Whether the pod that blocked the node has left, or its budget has recovered.
bool AutoscalerExplainer::block_is_over(const LastRecord& last) const {
  const auto& judged = last.as<NodeJudged>();
  if (!is_blocked_by_pod(judged.verdict)) return false;
  const MachineState& node = *query.state.find(judged.machine);
  if (judged.verdict == NodeVerdict::kNoPlaceToMove) return node.movable_pods == 0;
  if (std::ranges::count(node.pods, judged.workload) == 0) return true;
  if (judged.verdict != NodeVerdict::kDisruptionBudget) return false;
  if (!query.then.budget(judged.workload)) return true;
  // A recheck that confirms the verdict leaves no record, so only the next verdict shows that none did.
  const Time recheck =
      query.focus.at + settings().flags.unremovable_recheck_timeout + 2 * settings().flags.scan_interval;
  return out_of_budget_.contains(judged.machine) && !query.out_of_budget({judged.workload}).valid() &&
         last.ended.value_or(kNever) <= recheck;
}

void AutoscalerExplainer::add_behind_verdict(const NodeJudged& judged, Reasons& reasons) const {
  switch (judged.verdict) {
    case NodeVerdict::kNoPlaceToMove: return add_no_place(judged, reasons);
    case NodeVerdict::kScaleDownDisabled:
      return peers->provider(judged.group).add_removal_obstacles(judged.group, 0, reasons);
    case NodeVerdict::kDisruptionBudget:
      if (!query.out_of_budget({judged.workload}).valid())
        reasons.back().message += " beyond those of the other nodes that it would remove";
      return;
    case NodeVerdict::kNotJudged: return add_hold(kLongAgo, reasons);
    case NodeVerdict::kUnneeded:
    case NodeVerdict::kHeldByPolicy:
    case NodeVerdict::kBeingDeleted: return add_behind_unneeded(judged, reasons);
    default: return;
  }
}

void AutoscalerExplainer::add_no_place(const NodeJudged& judged, Reasons& reasons) const {
  std::optional<StateTaints> remnant;
  if (!release().simulation_drops_node) remnant = release().simulation_taints_node ? kToBeDeletedTaint : 0;
  explain::Placement& placement = peers->placement();
  const std::optional<explain::NodesByFilter> refusals =
      placement.judge_move(judged.workload, *query.state.find(judged.machine), remnant);
  std::string& message = reasons.back().message;
  if (!refusals) {
    message += ", once its other pods and those of other unneeded nodes have moved";
    return;
  }
  const explain::NodesByFilter& nodes = *refusals;
  if (!nodes.empty()) message += ": " + explain::describe(nodes);
  std::optional<Reason> rule = placement.topology_rule(nodes, kActor);
  if (!rule) return;
  if (remnant && nodes.contains(explain::Filter::kSpread))
    rule->message += ", since the simulation counts the node that it removes as an empty domain";
  reasons.push_back(std::move(*rule));
}

void AutoscalerExplainer::add_behind_unneeded(const NodeJudged& judged, Reasons& reasons) const {
  const LastRecord* tried = query.then.last<record::ScaleDownEnded>(judged.group, {}, judged.machine);
  if (tried != nullptr && tried->as<record::ScaleDownEnded>().outcome != Outcome::kOk)
    reasons.push_back(query.moment(tried->record, "scale-down-failed"));
  if (query.state.of(judged.group).target > query.state.bounds(judged.group).min)
    peers->provider(judged.group).add_removal_obstacles(judged.group, 1, reasons);
  if (judged.verdict != NodeVerdict::kUnneeded) return;
  add_hold(judged.until, reasons);
  const size_t origin = reasons.size();
  explain_origin(judged.group, query.then.history().of(judged.machine).created, reasons);
  limit_blame(reasons, origin, Blame::kSuspect);
  if (judged.until < query.focus.at && release().planner)
    add_parallelism(*query.state.find(judged.machine), reasons);
}

void AutoscalerExplainer::add_parallelism(const MachineState& node, Reasons& reasons) const {
  int deletions = 0;
  query.state.for_each_machine(
      [&](const MachineState& other) { deletions += int{query.then.history().of(other.id).scaling_down}; });
  const auto drains = static_cast<int>(query.state.draining().size());
  const bool by_drains = node.movable_pods > 0 && drains >= settings().flags.max_drain_parallelism;
  if (!by_drains && deletions < deletion_parallelism(settings().flags)) return;
  const char* flag = by_drains ? "max-drain-parallelism" : "max-scale-down-parallelism";
  const int enough = by_drains ? std::max(drains + 1, deletion_parallelism(settings().flags))
                               : static_cast<int>(query.state.machines());
  reasons.push_back(blamed(
      {"parallelism", kActor, "is already removing " + count_of(deletions, "node"), flags({flag})},
      Blame::kRule, "the autoscaler removes no more nodes at once", change(flag, std::to_string(enough))));
}

// A hold that ends before the node is `due` does not keep it.
void AutoscalerExplainer::add_hold(Time due, Reasons& reasons) const {
  const LastRecord* last = query.then.last<ScaleDownHeld>();
  if (last == nullptr || last->as<ScaleDownHeld>().hold == ScaleDownHold::kNone) return;
  const auto& held = last->as<ScaleDownHeld>();
  Reason reason = query.reason(*last, name_of(held.hold), {}, held.until);
  const auto [flag, value] = flag_behind(held.hold);
  if (flag != nullptr) reason.settings = flags({flag});
  const bool timed = flag != nullptr;
  const bool outlasts = timed ? held.until > std::max(due, query.focus.at) : due < query.focus.at;
  reasons.push_back(blamed(reason, outlasts ? Blame::kOrigin : Blame::kNone, headline_of(held.hold),
                           timed ? change(flag, value) : SettingValues()));
}

}  // namespace scalerace::autoscaler
