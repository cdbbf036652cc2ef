#include "models/autoscaler/scale_up.h"

#include <algorithm>
#include <climits>

#include "models/autoscaler/expanders.h"

namespace scalerace::autoscaler {

// Upstream: ScaleUpOrchestrator.ScaleUp.
Task<ScaleUpResult> ScaleUp::for_pods(Loop loop, std::vector<Need> needs) {
  const bool full = cluster_headroom() <= 0;
  for (const Need& need : needs) {
    verdicts_.report(need.workload, {}, full ? PendingVerdict::kClusterFull : PendingVerdict::kNeedNodes);
  }
  if (full) co_return {};

  std::vector<Candidate> all = candidates(needs, loop.now);
  ExpansionQuestion question;
  for (Candidate& one : all) {
    one.estimate = estimate_nodes(context_, one.group, one.needs, max_nodes(one, all));
    if (one.estimate.nodes > 0)
      question.options.push_back(describe_option(context_.catalog, one.group, one.estimate));
  }
  if (question.options.empty()) co_return {};
  std::optional<GroupId> group = context_.policy.expand(question);
  if (!group) group = expand(context_.catalog, context_.flags.expander, question.options, loop.random);

  ensure(std::ranges::count(question.options, *group, &ExpansionOption::group) == 1,
         "the expander picks one of the options");
  const Candidate& chosen = *std::ranges::find(all, *group, &Candidate::group);
  std::vector<ScaleUpInfo> scale_ups = similar_node_groups(chosen, all);
  balance_scale_up(scale_ups, std::min(chosen.estimate.nodes, cluster_headroom()));
  const int pods = std::ranges::find(question.options, *group, &ExpansionOption::group)->pods;
  const ScaleUpResult result = co_await execute(loop, scale_ups, SizeReason::kScaleUp, pods);
  co_return result;
}

// Upstream: ScaleUpOrchestrator.ScaleUpToNodeGroupMinSize.
Task<ScaleUpResult> ScaleUp::to_minimum(Loop loop) {
  std::vector<ScaleUpInfo> scale_ups;
  int headroom = cluster_headroom();
  for (const GroupId group : context_.groups) {
    ScaleUpInfo scale_up = current_size(group);
    const int missing = std::min(context_.catalog.spec(group).min - scale_up.from, headroom);
    if (missing <= 0 || skip_reason(group, loop.now)) continue;
    scale_up.to += missing;
    headroom -= missing;
    scale_ups.push_back(scale_up);
  }
  const ScaleUpResult result = co_await execute(loop, scale_ups, SizeReason::kUpToMinimum, 0);
  co_return result;
}

// Upstream: ScaleUpOrchestrator.filterValidScaleUpNodeGroups and IsNodeGroupReadyToScaleUp.
std::optional<PendingVerdict> ScaleUp::skip_reason(GroupId group, Time now) const {
  if (!registry_.healthy(group)) return PendingVerdict::kUnhealthy;
  if (registry_.backoff(group).active(now)) return PendingVerdict::kBackedOff;
  if (context_.provider(group).target(group) >= context_.catalog.spec(group).max)
    return PendingVerdict::kAtMaximum;
  return std::nullopt;
}

// Upstream: ScaleUpOrchestrator.SchedulablePodGroups.
std::vector<ScaleUp::Candidate> ScaleUp::candidates(const std::vector<Need>& needs, Time now) {
  std::vector<Candidate> all;
  for (const GroupId group : context_.groups) {
    const std::optional<PendingVerdict> blocked = skip_reason(group, now);
    const Time until = blocked == PendingVerdict::kBackedOff ? registry_.backoff(group).until() : kNever;
    Candidate candidate{group};
    for (const Need& need : needs) {
      if (!context_.catalog.fits(need.workload, group)) continue;
      PendingVerdict verdict = blocked.value_or(PendingVerdict::kCandidate);
      if (!blocked && !fits_new_node(context_.view.snapshot(), need.workload, group))
        verdict = PendingVerdict::kTopologyForbids;
      verdicts_.report(need.workload, group, verdict, until);
      if (verdict == PendingVerdict::kCandidate) candidate.needs.push_back(need);
    }
    if (!candidate.needs.empty()) all.push_back(std::move(candidate));
  }
  return all;
}

// Upstream: ScaleUpOrchestrator.ComputeSimilarNodeGroups.
// The chosen group, and the similar ones that could take every one of its pods.
std::vector<ScaleUpInfo> ScaleUp::similar_node_groups(const Candidate& chosen,
                                                      const std::vector<Candidate>& all) const {
  std::vector<ScaleUpInfo> scale_ups{current_size(chosen.group)};
  if (!context_.flags.balance_similar_groups) return scale_ups;
  for (const Candidate& other : all) {
    if (&other != &chosen &&
        std::ranges::includes(other.needs, chosen.needs, {}, &Need::workload, &Need::workload) &&
        similar(context_.catalog, chosen.group, other.group, context_.flags.balancing_ignore_labels)) {
      scale_ups.push_back(current_size(other.group));
    }
  }
  return scale_ups;
}

// Legacy releases estimate without a limit, and cap the scale-up afterwards.
int ScaleUp::max_nodes(const Candidate& candidate, const std::vector<Candidate>& all) const {
  const int limit =
      context_.flags.max_nodes_per_scale_up > 0 ? context_.flags.max_nodes_per_scale_up : INT_MAX;
  if (!context_.release.planner) return limit;
  int headroom = 0;
  for (const ScaleUpInfo& scale_up : similar_node_groups(candidate, all))
    headroom += scale_up.max - scale_up.from;
  return std::min({limit, headroom, cluster_headroom()});
}

// Upstream: ScaleUpOrchestrator.GetCappedNewNodeCount.
int ScaleUp::cluster_headroom() const {
  if (context_.flags.max_nodes_total == 0) return INT_MAX;
  int nodes = registry_.registered_nodes();
  for (const GroupId group : context_.groups) {
    nodes += std::max(0, registry_.upcoming(group) - registry_.readiness(group).managed().not_started);
  }
  return context_.flags.max_nodes_total - nodes;
}

ScaleUpInfo ScaleUp::current_size(GroupId group) const {
  const int target = context_.provider(group).target(group);
  return {group, target, target, context_.catalog.spec(group).max};
}

// Upstream: scaleUpExecutor.ExecuteScaleUps.
Task<ScaleUpResult> ScaleUp::execute(Loop loop, std::vector<ScaleUpInfo> scale_ups, SizeReason reason,
                                     int pods) {
  ScaleUpResult result;
  for (const ScaleUpInfo& scale_up : scale_ups) {
    if (scale_up.to == scale_up.from) continue;
    ensure(scale_up.to <= scale_up.max, "a scale-up stays within the group's maximum");
    const GroupId group = scale_up.group;
    const ScaleUpPlanned planned{group,       loop.record, scale_up.from,
                                 scale_up.to, pods,        registry_.upcoming(group)};
    const RecordId plan = context_.program.emit(planned, {registry_.last_report(group)});
    const Origin origin{.actor = kActor, .causes = {plan}, .size_reason = reason, .loop = loop.record};
    const Outcome outcome =
        co_await context_.provider(group).increase_size(group, scale_up.to - scale_up.from, origin);
    if (outcome != Outcome::kOk) {
      registry_.register_failed_scale_up(group, ScaleUpOutcome::kIncreaseFailed, context_.program.now());
      result.failed = true;
      co_return result;
    }
    registry_.register_scale_up(group, scale_up.to - scale_up.from, context_.program.now());
    result.raised.push_back(group);
  }
  if (!result.raised.empty()) registry_.recalculate();
  co_return result;
}

}  // namespace scalerace::autoscaler
