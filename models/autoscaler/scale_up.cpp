#include "models/autoscaler/scale_up.h"

#include <algorithm>
#include <climits>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/expanders.h"

namespace scalerace::autoscaler {

Task<ScaleUpResult> ScaleUp::for_pods(Loop loop, std::vector<Need> needs) {
  const bool full = cluster_headroom() <= 0;
  for (const Need& need : needs) {
    verdicts_.report(need.workload, {}, full ? PendingVerdict::kClusterFull : PendingVerdict::kNeedNodes);
  }
  if (full) co_return {};

  std::vector<Candidate> all = candidates(needs, loop.now);
  ExpansionQuestion question;
  for (Candidate& one : all) {
    one.estimate = estimate_nodes(context_, one.group, one.needs, most_nodes(one, all));
    if (one.estimate.nodes > 0)
      question.options.push_back(describe_option(context_.catalog, one.group, one.estimate));
  }
  if (question.options.empty()) co_return {};
  std::optional<GroupId> group = context_.policy.expand(question);
  if (!group) group = expand(context_.catalog, context_.flags.expander, question.options, loop.random);

  const Candidate& chosen = *std::ranges::find(all, *group, &Candidate::group);
  std::vector<Raise> raises = sharers(chosen, all);
  share_out(raises, std::min(chosen.estimate.nodes, cluster_headroom()));
  const int pods = std::ranges::find(question.options, *group, &ExpansionOption::group)->pods;
  const ScaleUpResult result = co_await carry_out(loop, raises, SizeReason::kScaleUp, pods);
  co_return result;
}

Task<ScaleUpResult> ScaleUp::to_minimum(Loop loop) {
  std::vector<Raise> raises;
  int headroom = cluster_headroom();
  for (const GroupId group : context_.groups) {
    Raise raise = raise_of(group);
    const int missing = std::min(context_.catalog.spec(group).min - raise.from, headroom);
    if (missing <= 0 || obstacle(group, loop.now)) continue;
    raise.to += missing;
    headroom -= missing;
    raises.push_back(raise);
  }
  const ScaleUpResult result = co_await carry_out(loop, raises, SizeReason::kUpToMinimum, 0);
  co_return result;
}

std::optional<PendingVerdict> ScaleUp::obstacle(GroupId group, Time now) const {
  if (!registry_.healthy(group)) return PendingVerdict::kUnhealthy;
  if (registry_.backoff(group).active(now)) return PendingVerdict::kBackedOff;
  if (context_.provider(group).target(group) >= context_.catalog.spec(group).max)
    return PendingVerdict::kAtMaximum;
  return std::nullopt;
}

std::vector<ScaleUp::Candidate> ScaleUp::candidates(const std::vector<Need>& needs, Time now) {
  std::vector<Candidate> all;
  for (const GroupId group : context_.groups) {
    const std::optional<PendingVerdict> blocked = obstacle(group, now);
    const Time until = blocked == PendingVerdict::kBackedOff ? registry_.backoff(group).until() : kNever;
    Candidate candidate{group};
    for (const Need& need : needs) {
      if (!context_.catalog.fits(need.workload, group)) continue;
      PendingVerdict verdict = blocked.value_or(PendingVerdict::kCandidate);
      if (!blocked && !fits_new_node(context_.view.table(), need.workload, group))
        verdict = PendingVerdict::kTopologyForbids;
      verdicts_.report(need.workload, group, verdict, until);
      if (verdict == PendingVerdict::kCandidate) candidate.needs.push_back(need);
    }
    if (!candidate.needs.empty()) all.push_back(std::move(candidate));
  }
  return all;
}

// The chosen group, and the similar ones that could take every one of its pods.
std::vector<Raise> ScaleUp::sharers(const Candidate& chosen, const std::vector<Candidate>& all) const {
  std::vector<Raise> raises{raise_of(chosen.group)};
  if (!context_.flags.balance_similar_groups) return raises;
  for (const Candidate& other : all) {
    if (&other != &chosen &&
        std::ranges::includes(other.needs, chosen.needs, {}, &Need::workload, &Need::workload) &&
        similar(context_.catalog, chosen.group, other.group, context_.flags.balancing_ignore_labels)) {
      raises.push_back(raise_of(other.group));
    }
  }
  return raises;
}

// Legacy releases estimate without a limit, and cap the order afterwards.
int ScaleUp::most_nodes(const Candidate& candidate, const std::vector<Candidate>& all) const {
  const int limit =
      context_.flags.max_nodes_per_scale_up > 0 ? context_.flags.max_nodes_per_scale_up : INT_MAX;
  if (!context_.release.planner) return limit;
  int headroom = 0;
  for (const Raise& raise : sharers(candidate, all)) headroom += raise.max - raise.from;
  return std::min({limit, headroom, cluster_headroom()});
}

int ScaleUp::cluster_headroom() const {
  if (context_.flags.max_nodes_total == 0) return INT_MAX;
  int nodes = registry_.registered_nodes();
  for (const GroupId group : context_.groups) {
    nodes += std::max(0, registry_.upcoming(group) - registry_.census(group).managed().not_started);
  }
  return context_.flags.max_nodes_total - nodes;
}

Raise ScaleUp::raise_of(GroupId group) const {
  const int target = context_.provider(group).target(group);
  return {group, target, target, context_.catalog.spec(group).max};
}

Task<ScaleUpResult> ScaleUp::carry_out(Loop loop, std::vector<Raise> raises, SizeReason reason, int pods) {
  ScaleUpResult result;
  for (const Raise& raise : raises) {
    if (raise.to == raise.from) continue;
    const GroupId group = raise.group;
    const ScaleUpPlanned planned{group, loop.record, raise.from, raise.to, pods, registry_.upcoming(group)};
    const RecordId plan = context_.program.emit(planned, {registry_.belief(group)});
    const Origin origin{.actor = kActor, .causes = {plan}, .size_reason = reason, .loop = loop.record};
    const Outcome outcome =
        co_await context_.provider(group).increase_size(group, raise.to - raise.from, origin);
    if (outcome != Outcome::kOk) {
      registry_.register_failure(group, OrderOutcome::kIncreaseFailed, context_.program.now());
      result.failed = true;
      co_return result;
    }
    registry_.register_order(group, raise.to - raise.from, context_.program.now());
    result.raised.push_back(group);
  }
  if (!result.raised.empty()) registry_.reread_targets();
  co_return result;
}

}  // namespace scalerace::autoscaler
