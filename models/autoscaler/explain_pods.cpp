// Why the autoscaler adds no node for pending pods, or too many.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "input/words.h"
#include "models/autoscaler/explainer.h"

namespace scalerace::autoscaler {
namespace {

// Other workloads compete for the group's new nodes.
int pending_pods_that_fit(const explain::Query& query, GroupId group) {
  int pods = 0;
  for (size_t index = 0; index < query.catalog.workloads().size(); ++index) {
    const WorkloadId workload = WorkloadId::at(index);
    if (query.catalog.fits(workload, group)) pods += query.state.of(workload).pending_pods;
  }
  return pods;
}

}  // namespace

void AutoscalerExplainer::remember_verdicts(const Record& record) {
  if (const auto* judged = record.as<PendingJudged>()) judged_.insert(judged->workload);
  if (const auto* seen = record.as<PendingSeen>()) {
    seen_without_pods_.erase(seen->workload);
    if (seen->pods == 0) seen_without_pods_.insert(seen->workload);
  }
  const auto* loop = record.as<LoopEnded>();
  if (loop == nullptr || !reached_scale_up(loop->exit)) return;
  for (const WorkloadId workload : std::exchange(seen_without_pods_, {})) judged_.erase(workload);
}

std::vector<GroupId> AutoscalerExplainer::explain_pending(WorkloadId workload,
                                                          const std::vector<GroupId>& groups,
                                                          Reasons& reasons) const {
  const size_t first = reasons.size();
  add_obstacles({}, reasons);
  const LastRecord* seen = query.then.last<PendingSeen>({}, workload);
  const LastRecord* last = query.then.last<PendingJudged>({}, workload);
  if (seen == nullptr || seen->as<PendingSeen>().pods == 0 || !judged_.contains(workload)) {
    reasons.push_back(blamed({.rule = "not-seen",
                              .actor = kActor,
                              .message = "has not yet tried a scale-up for the pod",
                              .settings = flags({"scan-interval"}),
                              .ended = seen == nullptr ? std::nullopt : seen->ended},
                             Blame::kDelay, "the autoscaler has not started a scale-up yet"));
    return {};
  }
  const PendingVerdict verdict = last->as<PendingJudged>().verdict;
  if (verdict == PendingVerdict::kCovered) {
    // Nodes that are booting need nothing more from the autoscaler.
    const bool booting =
        std::ranges::any_of(groups, [&](GroupId group) { return query.state.of(group).booting > 0; });
    const bool saw_all = seen->as<PendingSeen>().pods >= query.state.of(workload).pending_pods;
    if (booting && saw_all) limit_blame(reasons, first, Blame::kNone);
    add_verdict(*last, reasons);
    return explain_covered(groups, reasons);
  }
  add_verdict(*last, reasons);
  if (is_any(verdict, PendingVerdict::kExpendable, PendingVerdict::kTooYoung)) return {};
  if (verdict == PendingVerdict::kNeedNodes) explain_groups(workload, groups, reasons);
  return groups;
}

// The pods wait for the groups in which it counts upcoming nodes.
std::vector<GroupId> AutoscalerExplainer::explain_covered(const std::vector<GroupId>& groups,
                                                          Reasons& reasons) const {
  const size_t verdict = reasons.size() - 1;
  std::vector<GroupId> awaited;
  std::vector<std::string> counts;
  for (const GroupId group : groups) {
    const LastRecord* seen = query.then.last<GroupSeen>(group);
    const int upcoming = seen == nullptr ? 0 : seen->as<GroupSeen>().upcoming;
    if (upcoming == 0) continue;
    awaited.push_back(group);
    counts.push_back(fmt::format("{} of {}", count_of(upcoming, "upcoming node"), query.names.of(group)));
    add_no_fallback(group, groups, reasons);
  }
  const auto is_real = [&](GroupId group) { return query.state.of(group).missing() > 0; };
  if (std::ranges::none_of(groups, is_real)) {
    for (const GroupId group : groups) add_new_backoff(group, reasons);
  }
  if (awaited.empty()) {
    reasons[verdict].headline = "the autoscaler has yet to see that they do not fit";
    return groups;
  }
  reasons[verdict].message += "; it counts on " + list_of(counts);
  if (std::ranges::any_of(awaited, is_real)) {
    reasons[verdict].blame = Blame::kNone;
  } else {
    reasons[verdict].headline =
        fmt::format("the autoscaler counts on {}, but none is on its way", list_of(counts));
  }
  return awaited;
}

// Why it does not give up the group's upcoming nodes, and try another of the suitable groups.
void AutoscalerExplainer::add_no_fallback(GroupId group, const std::vector<GroupId>& groups,
                                          Reasons& reasons) const {
  std::vector<std::string> others;
  for (const GroupId other : groups) {
    const NodeGroupSpec& spec = query.catalog.spec(other);
    if (other != group && spec.autoscaled && query.state.of(other).target < query.state.bounds(other).max)
      others.push_back(spec.name);
  }
  const size_t first = reasons.size();
  add_failed_removals(group, reasons);
  if (others.empty()) return limit_blame(reasons, first, Blame::kNone);
  Reasons faults;
  query.add_cloud_faults(group, faults);
  if (faults.empty() || reasons.size() > first) return;
  const NodeGroupSpec& spec = query.catalog.spec(group);
  const Duration enough = spec.create_time.max + spec.boot_time.max + spec.ready_time.max + 30s;
  const bool can_shorten = enough < flags_for(group).group.max_node_provision_time;
  reasons.push_back(blamed(
      {"provision-timeout", kActor,
       fmt::format("tries {} only after it sees the scale-up of {} fail or time out", list_of(others),
                   spec.name),
       flags({"max-node-provision-time", "expander"}, group)},
      Blame::kRule, "",
      can_shorten ? change("max-node-provision-time", format_duration(enough), group) : SettingValues()));
}

void AutoscalerExplainer::explain_groups(WorkloadId workload, const std::vector<GroupId>& groups,
                                         Reasons& reasons) const {
  const size_t first = reasons.size();
  bool can_grow = false;
  for (const GroupId group : groups) {
    const LastRecord* last = query.then.last<PendingJudged>(group, workload);
    if (!query.catalog.spec(group).autoscaled || last == nullptr) continue;
    const PendingVerdict verdict = last->as<PendingJudged>().verdict;
    if (verdict == PendingVerdict::kCandidate) {
      if (!add_new_backoff(group, reasons)) can_grow = true;
      continue;
    }
    add_verdict(*last, reasons);
    if (is_any(verdict, PendingVerdict::kBackedOff, PendingVerdict::kUnhealthy,
               PendingVerdict::kCannotLaunch))
      query.add_cloud_faults(group, reasons, true);
  }
  if (!can_grow) return;
  limit_blame(reasons, first, Blame::kNone);
  if (std::ranges::all_of(groups, [&](GroupId group) { return query.state.of(group).missing() == 0; }))
    reasons[first - 1] =
        blamed(reasons[first - 1], Blame::kDelay, "the autoscaler has not raised a target for them yet");
}

void AutoscalerExplainer::add_verdict(const LastRecord& last, Reasons& reasons) const {
  const auto& judged = last.as<PendingJudged>();
  Reason reason = explain_verdict(judged, query.reason(last, name_of(judged.verdict), {}, judged.until));
  if (judged.until < query.focus.at) reason.blame = std::min(reason.blame, Blame::kDelay);
  reasons.push_back(std::move(reason));
  if (judged.verdict == PendingVerdict::kTopologyForbids)
    reasons.push_back(explain_topology(judged, reasons.back()));
}

explain::Reason AutoscalerExplainer::explain_verdict(const PendingJudged& judged, Reason reason) const {
  const auto by = [&](SettingValues values, const char* headline, SettingValues lift) {
    reason.settings = std::move(values);
    const std::string group = judged.group.valid() ? query.names.of(judged.group) : "";
    return blamed(reason, Blame::kRule, fmt::format(fmt::runtime(headline), group), std::move(lift));
  };
  switch (judged.verdict) {
    case PendingVerdict::kExpendable: {
      const std::string priority = std::to_string(query.catalog.spec(judged.workload).priority);
      return by({flags({"expendable-pods-priority-cutoff"}).front(),
                 query.workload_field(judged.workload, "priority", priority)},
                "the priority is too low to get a node", change("expendable-pods-priority-cutoff", priority));
    }
    case PendingVerdict::kCovered:
      return blamed(reason, Blame::kDelay,
                    "the autoscaler expects them to fit on existing or upcoming nodes");
    case PendingVerdict::kTooYoung: return explain_too_young(judged.workload, std::move(reason));
    case PendingVerdict::kClusterFull:
      return by(flags({"max-nodes-total"}), "the cluster is at its limit", change("max-nodes-total", "0"));
    case PendingVerdict::kAtMaximum: {
      if (const std::optional<PoolSpec>& pool = query.catalog.spec(judged.group).pool;
          pool && query.state.of(judged.group).target < query.catalog.spec(judged.group).max)
        return by({query.group_field(judged.group, "pool.max", std::to_string(pool->max))},
                  "the pool of {} is at its maximum", {});
      const int maximum = query.catalog.spec(judged.group).max;
      const int enough = std::max(maximum, query.state.of(judged.group).target.value_or(0)) +
                         pending_pods_that_fit(query, judged.group);
      return by({query.group_field(judged.group, "max", std::to_string(maximum))}, "{} is at its maximum",
                {query.group_field(judged.group, "max", std::to_string(enough))});
    }
    case PendingVerdict::kBackedOff: return backed_off(judged.group, std::move(reason));
    case PendingVerdict::kUnhealthy:
      return by(flags({"ok-total-unready-count", "max-total-unready-percentage"}),
                "too few nodes of {} are Ready for a scale-up", tolerate_unready_nodes());
    case PendingVerdict::kCannotLaunch:
      return by({}, "{} cannot launch the instances that it wants already", {});
    case PendingVerdict::kHeldByPolicy: return by({}, "the policy allows no new node in {}", {});
    case PendingVerdict::kTemplateTooSmall:
      return by({}, "with no node to copy, the template of {} is too small",
                {query.group_field(judged.group, "size", "1"), query.group_field(judged.group, "min", "1")});
    case PendingVerdict::kTemplateDiffers:
      return by({}, "the pods would fit nodes of {}, but not its template",
                {query.group_field(judged.group, "size", "1"), query.group_field(judged.group, "min", "1")});
    case PendingVerdict::kCopyDiffers:
      return by({}, "the nodes of {} differ, and the pods do not fit the one that stands for all", {});
    default: return reason;
  }
}

// For a scale-up that has failed since the last verdict. Returns whether one has.
bool AutoscalerExplainer::add_new_backoff(GroupId group, Reasons& reasons) const {
  const LastRecord* order = query.then.last<ScaleUpChanged>(group);
  const Time until = order == nullptr ? kLongAgo : order->as<ScaleUpChanged>().backoff_until;
  if (until <= query.focus.at) return false;
  reasons.push_back(backed_off(group, query.reason(*order, "backed-off", {}, until)));
  query.add_cloud_faults(group, reasons, true);
  return true;
}

explain::Reason AutoscalerExplainer::backed_off(GroupId group, Reason reason) const {
  reason.settings = flags({"initial-node-group-backoff-duration", "max-node-group-backoff-duration"});
  SettingValues lift = change("initial-node-group-backoff-duration", "30s");
  std::ranges::copy(change("max-node-group-backoff-duration", "30s"), std::back_inserter(lift));
  return blamed(
      std::move(reason), Blame::kRule,
      fmt::format("the autoscaler has backed off from {} after a failed scale-up", query.names.of(group)),
      lift);
}

explain::Reason AutoscalerExplainer::explain_too_young(WorkloadId workload, Reason reason) const {
  reason.settings = flags({"new-pod-scale-up-delay"});
  SettingValues lift = change("new-pod-scale-up-delay", "0s");
  const Labels annotations = query.then.spec(workload).annotations;
  if (const auto own = annotations.find(kScaleUpDelayAnnotation); own != annotations.end()) {
    reason.settings.push_back({own->first, own->second});
    lift.push_back(query.workload_change(workload, "annotations." + own->first, "0s"));
  }
  const Blame blame = lift.empty() ? Blame::kDelay : Blame::kRule;
  return blamed(std::move(reason), blame, "new pods must wait before they get a node", std::move(lift));
}

explain::Reason AutoscalerExplainer::explain_topology(const PendingJudged& judged,
                                                      const Reason& verdict) const {
  Reason rule = peers->placement().rule_on_new_node(judged.workload, judged.group);
  rule.actor = verdict.actor;
  return rule;
}

void AutoscalerExplainer::explain_origin(GroupId group, Time then, Reasons& reasons) const {
  using Why = RepeatedScaleUps::Why;
  const RepeatedScaleUps::Repeat* repeat = repeats_.behind(group, then);
  if (repeat == nullptr) return;
  const std::string nodes = count_of(repeat->nodes, "node");
  Reason reason = query.moment(repeat->plan, "terminating-nodes");
  std::string misled = fmt::format("{} being deleted still counted towards the target", nodes);
  if (repeat->why == Why::kSpread) {
    const Reason rule = explain::placement_rule(query, repeat->workload, explain::Filter::kSpread);
    misled = fmt::format("{} saw {} not Ready yet as empty domains", rule.headline, nodes);
    reason.rule = rule.rule;
    reason.settings = rule.settings;
    reason.lift = upgrade(&Release::hides_starting_nodes, true);
  } else if (repeat->why == Why::kStartupTaint) {
    misled = fmt::format("{} turned Ready with a start-up taint that it does not know", nodes);
    std::vector<std::string> keys = settings().flags.ignore_taints;
    std::ranges::copy(settings().flags.startup_taints, std::back_inserter(keys));
    for (const Taint& taint : query.catalog.spec(group).node.startup_taints) keys.push_back(taint.key);
    reason.rule = "startup-taint";
    // The flag was renamed.
    for (const char* flag : {"startup-taint", "ignore-taint"}) {
      if (reason.lift.empty()) reason.lift = change(flag, fmt::format("[{}]", fmt::join(keys, ", ")));
    }
  }
  reason.message += "; an earlier scale-up covered those pods, but " + misled;
  reasons.push_back(blamed(reason, Blame::kOrigin,
                           "the autoscaler scaled up twice for the same pods, because " + misled,
                           reason.lift));
}

}  // namespace scalerace::autoscaler
