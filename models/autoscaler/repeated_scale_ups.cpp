#include "models/autoscaler/repeated_scale_ups.h"

#include <algorithm>

#include "models/autoscaler/settings.h"
#include "models/autoscaler/taint_config.h"

namespace scalerace::autoscaler {

void RepeatedScaleUps::remember(const explain::Query& query, const Record& record) {
  if (const auto* seen = record.as<PendingSeen>()) {
    Pending& pending = pending_[seen->workload];
    if (std::exchange(pending.pods, seen->pods) < seen->pods) pending.grew = record.id;
    if (seen->pods == 0) pending_.erase(seen->workload);
  } else if (const auto* change = record.as<ScaleUpChanged>()) {
    if (!is_any(change->outcome, ScaleUpOutcome::kOpened, ScaleUpOutcome::kFulfilled))
      last_plans_.erase(change->group);
  }
  const auto* plan = record.as<ScaleUpPlanned>();
  if (plan == nullptr) return;
  std::vector<Repeat>& repeats = repeats_[plan->group];
  if (!repeats.empty()) repeats.back().next = std::min(repeats.back().next, record.at);
  const RecordId before = std::exchange(last_plans_[plan->group], record.id);
  std::optional<Repeat> repeat;
  for (const auto& [workload, pending] : pending_) {
    if (!query.catalog.fits(workload, plan->group)) continue;
    if (!before.valid() || pending.grew > before) return;
    if (!repeat) repeat = classify(query, record, workload);
  }
  if (repeat) repeats.push_back(*repeat);
}

std::optional<RepeatedScaleUps::Repeat> RepeatedScaleUps::classify(const explain::Query& query,
                                                                   const Record& plan,
                                                                   WorkloadId workload) const {
  const auto& planned = *plan.as<ScaleUpPlanned>();
  const Settings& settings = query.spec.settings.get<Settings>();
  const auto is_undeclared = [&](const Taint& taint) { return !is_startup_taint(settings.flags, taint.key); };
  int starting = 0;
  int tainted = 0;
  int terminating = 0;
  for (const MachineState* node : query.machines(planned.group)) {
    if (!node->registered) continue;
    terminating += int{node->deleting};
    starting += int{!node->first_ready.valid()};
    tainted += int{node->ready && !query.then.history().of(node->id).started &&
                   std::ranges::any_of(query.catalog.startup_taints(node->shape), is_undeclared)};
  }
  const bool spreads =
      std::ranges::any_of(query.catalog.spec(workload).spread,
                          [](const SpreadConstraint& rule) { return rule.required && rule.by_hostname(); });
  if (spreads && starting > 0 && !release_of(settings.version).hides_starting_nodes)
    return Repeat{plan, workload, Why::kSpread, starting};
  if (tainted > 0) return Repeat{plan, workload, Why::kStartupTaint, tainted};
  if (terminating > 0 && query.state.of(planned.group).missing() > planned.upcoming)
    return Repeat{plan, workload, Why::kTerminatingNodes, terminating};
  return std::nullopt;
}

const RepeatedScaleUps::Repeat* RepeatedScaleUps::behind(GroupId group, Time created) const {
  const auto repeats = repeats_.find(group);
  if (repeats == repeats_.end()) return nullptr;
  // Later machines replace others.
  constexpr Duration kLongestReaction = 1min;

  const auto found = std::ranges::find_if(repeats->second, [&](const Repeat& repeat) {
    return repeat.plan.at <= created && created < std::min(repeat.next, repeat.plan.at + kLongestReaction);
  });
  return found == repeats->second.end() ? nullptr : &*found;
}

}  // namespace scalerace::autoscaler
