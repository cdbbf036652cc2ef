#include "models/common/explain/explainer.h"
#include "models/autoscaler/autoscaler.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/eligibility.h"
#include "models/autoscaler/settings.h"

namespace scalerace::autoscaler {
namespace {

using namespace explain;

const char* summary_of(NodeVerdict verdict) {
  switch (verdict) {
    case NodeVerdict::kNotJudged: return "not considered for scale-down";
    case NodeVerdict::kUnneeded: return "unneeded, and waiting to be removed";
    case NodeVerdict::kUtilized: return "kept: utilisation is too high";
    case NodeVerdict::kAtMinimum: return "kept: the group is not above its minimum";
    case NodeVerdict::kBeingDeleted: return "being removed by the autoscaler";
    case NodeVerdict::kScaleDownDisabled: return "kept: scale-down is disabled by an annotation";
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
    case NodeVerdict::kAwaitsCompletion: return "unneeded, and waiting for a pod to finish";
  }
  return "";
}

class AutoscalerExplainer final : public Explainer {
 public:
  using Explainer::Explainer;

  void add_obstacles(GroupId group, Reasons& reasons) const override {
    Explainer::add_obstacles(group, reasons);
    const LastRecord* loop = query.then.last<LoopEnded>();
    if (loop == nullptr) return;
    const LoopExit exit = loop->as<LoopEnded>().exit;
    if (!reached_scale_up(exit)) reasons.push_back(query.reason(*loop, name_of(exit), settings_behind(exit)));
  }

  std::string explain_kept(GroupId group, const std::vector<MachineId>& nodes,
                           Reasons& reasons) const override {
    const LastRecord* last = query.then.last<NodeJudged>(group, {}, nodes.front());
    if (last == nullptr) {
      add_hold(reasons);
      return "not yet evaluated by the autoscaler";
    }
    const auto& judged = last->as<NodeJudged>();
    SettingValues values = settings_behind(judged);
    if (is_blocked_by_pod(judged.verdict))
      values.push_back(flags({"unremovable-node-recheck-timeout"}).front());
    // A block that was confirmed is not recorded again, so its time for a recheck may be long past.
    const bool expired = judged.verdict != NodeVerdict::kUnneeded && judged.until < query.focus.at;
    reasons.push_back(query.reason<NodeJudged>(group, nodes, name_of(judged.verdict), std::move(values),
                                               expired ? kNever : judged.until));
    if (is_any(judged.verdict, NodeVerdict::kNotJudged, NodeVerdict::kUnneeded)) add_hold(reasons);
    return summary_of(judged.verdict);
  }

  std::string explain_pending(WorkloadId workload, const std::vector<GroupId>& groups,
                              Reasons& reasons) const override {
    const LastRecord* seen = query.then.last<PendingSeen>({}, workload);
    const LastRecord* last = query.then.last<PendingJudged>({}, workload);
    if (seen == nullptr || seen->as<PendingSeen>().pods == 0 || last == nullptr) {
      reasons.push_back({.rule = "not-seen",
                         .actor = kActor,
                         .message = "has not yet tried a scale-up for the pod",
                         .settings = flags({"scan-interval"}),
                         .ended = seen == nullptr ? std::nullopt : seen->ended});
      return "";
    }
    add_verdict(*last, reasons);
    switch (last->as<PendingJudged>().verdict) {
      case PendingVerdict::kExpendable: return "the priority is too low to get a node";
      case PendingVerdict::kTooYoung: return "new pods must wait before they get a node";
      case PendingVerdict::kClusterFull: return "the cluster is at its limit";
      case PendingVerdict::kCovered:
        return "the autoscaler expects them to fit on existing or upcoming nodes";
      default: return explain_groups(workload, groups, reasons);
    }
  }

  void explain_unregistered(GroupId group, Reasons& reasons) const override {
    reasons.push_back(
        {.rule = "unregistered",
         .actor = kActor,
         .message = "removes a machine without a Node only if its launch fails or takes too long",
         .settings = flags({"max-node-provision-time"}, group)});
  }

  void add_scale_up_timeout(GroupId group, Reason& wait) const override {
    wait.settings = flags({"max-node-provision-time"}, group);
    const LastRecord* scale_up = query.then.last<ScaleUpChanged>(group);
    if (scale_up == nullptr || scale_up->as<ScaleUpChanged>().outcome != ScaleUpOutcome::kOpened) return;
    const Time deadline = scale_up->since + group_flags(group).max_node_provision_time;
    if (deadline > wait.since) wait.timer = deadline;
  }

  SettingValues drain_settings() const override {
    return flags({"max-pod-eviction-time", "max-graceful-termination-sec"});
  }

 private:
  const Settings& settings() const { return query.spec.settings.get<Settings>(); }
  const GroupFlags& group_flags(GroupId group) const {
    return flags_of(query.spec.groups.at(group.index()), settings());
  }

  // As they hold for a group, if one is given.
  SettingValues flags(FlagNames wanted, GroupId group = {}) const {
    Flags all = settings().flags;
    if (group.valid()) all.group = group_flags(group);
    return values_of(declare(all), settings().version, wanted);
  }

  std::string explain_groups(WorkloadId workload, const std::vector<GroupId>& groups,
                             Reasons& reasons) const {
    bool can_grow = false;
    for (const GroupId group : groups) {
      if (!query.catalog.spec(group).autoscaled) {
        reasons.push_back(query.not_autoscaled(kActor, group));
      } else if (const LastRecord* last = query.then.last<PendingJudged>(group, workload)) {
        const bool candidate = last->as<PendingJudged>().verdict == PendingVerdict::kCandidate;
        can_grow = can_grow || candidate;
        if (!candidate) add_verdict(*last, reasons);
      }
    }
    return can_grow ? "" : "no suitable node group can scale up";
  }

  void add_verdict(const LastRecord& last, Reasons& reasons) const {
    const auto& judged = last.as<PendingJudged>();
    reasons.push_back(query.reason(last, name_of(judged.verdict), settings_behind(judged), judged.until));
  }

  void add_hold(Reasons& reasons) const {
    const LastRecord* last = query.then.last<ScaleDownHeld>();
    if (last == nullptr) return;
    const auto& held = last->as<ScaleDownHeld>();
    if (held.hold != ScaleDownHold::kNone)
      reasons.push_back(query.reason(*last, name_of(held.hold), settings_behind(held.hold), held.until));
  }

  SettingValues settings_behind(LoopExit exit) const {
    switch (exit) {
      case LoopExit::kNoReadyNodes: return flags({"scale-up-from-zero"});
      case LoopExit::kClusterUnhealthy:
        return flags({"ok-total-unready-count", "max-total-unready-percentage"});
      case LoopExit::kRemovedUnregistered:
      case LoopExit::kSizeRepaired:
      case LoopExit::kSizeRepairFailed: return flags({"max-node-provision-time"});
      default: return {};
    }
  }

  SettingValues settings_behind(const NodeJudged& judged) const {
    const GroupId group = judged.group;
    switch (judged.verdict) {
      case NodeVerdict::kUnneeded:
        return flags({query.state.find(judged.machine)->ready ? "scale-down-unneeded-time"
                                                              : "scale-down-unready-time"},
                     group);
      case NodeVerdict::kUtilized:
        return flags(
            {judged_by_gpus(query.catalog, release_of(query.spec.settings.get<Settings>().version), group)
                 ? "scale-down-gpu-utilization-threshold"
                 : "scale-down-utilization-threshold"},
            group);
      case NodeVerdict::kAtMinimum:
        return {query.group_field(group, "min", std::to_string(query.catalog.spec(group).min))};
      case NodeVerdict::kGroupCoolingDown:
        return flags({"scale-down-delay-type-local", "scale-down-delay-after-add",
                      "scale-down-delay-after-delete", "scale-down-delay-after-failure"});
      case NodeVerdict::kSystemPod: return flags({"skip-nodes-with-system-pods"});
      case NodeVerdict::kLocalStorage: return flags({"skip-nodes-with-local-storage"});
      case NodeVerdict::kCustomController: return flags({"skip-nodes-with-custom-controller-pods"});
      case NodeVerdict::kTooFewReplicas: return flags({"min-replica-count"});
      case NodeVerdict::kUnready: return flags({"scale-down-unready-enabled"});
      case NodeVerdict::kAwaitsCompletion: return {{std::string(kSafeToEvictAnnotation), "on-completion"}};
      case NodeVerdict::kNotSafeToEvict: return {{std::string(kSafeToEvictAnnotation), "false"}};
      case NodeVerdict::kDisruptionBudget: return query.budgets({judged.workload});
      default: return {};
    }
  }

  SettingValues settings_behind(ScaleDownHold hold) const {
    switch (hold) {
      case ScaleDownHold::kDisabled: return flags({"scale-down-enabled"});
      case ScaleDownHold::kAfterAdd: return flags({"scale-down-delay-after-add"});
      case ScaleDownHold::kAfterDelete: return flags({"scale-down-delay-after-delete"});
      case ScaleDownHold::kAfterFailure: return flags({"scale-down-delay-after-failure"});
      case ScaleDownHold::kDrainInProgress: return flags({"max-drain-parallelism"});
      default: return {};
    }
  }

  SettingValues delays_of(WorkloadId workload) const {
    SettingValues values = flags({"new-pod-scale-up-delay"});
    const Labels& annotations = query.catalog.spec(workload).annotations;
    if (const auto own = annotations.find(kScaleUpDelayAnnotation); own != annotations.end())
      values.push_back({own->first, own->second});
    return values;
  }

  SettingValues settings_behind(const PendingJudged& judged) const {
    switch (judged.verdict) {
      case PendingVerdict::kExpendable:
        return {flags({"expendable-pods-priority-cutoff"}).front(),
                query.workload_field(judged.workload, "priority",
                                     std::to_string(query.catalog.spec(judged.workload).priority))};
      case PendingVerdict::kTooYoung: return delays_of(judged.workload);
      case PendingVerdict::kClusterFull: return flags({"max-nodes-total"});
      case PendingVerdict::kAtMaximum:
        return {query.group_field(judged.group, "max", std::to_string(query.catalog.spec(judged.group).max))};
      case PendingVerdict::kBackedOff:
        return flags({"initial-node-group-backoff-duration", "max-node-group-backoff-duration"});
      case PendingVerdict::kUnhealthy:
        return flags({"ok-total-unready-count", "max-total-unready-percentage"});
      default: return {};
    }
  }
};

}  // namespace

std::unique_ptr<Explainer> make_explainer(const Model& model, const Query& query) {
  return std::make_unique<AutoscalerExplainer>(model, query);
}

}  // namespace scalerace::autoscaler
