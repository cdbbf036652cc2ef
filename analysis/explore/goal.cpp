#include "analysis/explore/goal.h"

#include <algorithm>

#include "checks/series_key.h"

namespace scalerace::explore {

std::string_view Goal::name() const {
  if (check) return name_of(*check);
  return harm ? name_of(*harm) : "match";
}

bool is_worse(Goal goal, const Judgement& run, const Judgement& other) {
  if (goal.check) return run.violates(*goal.check) && !other.violates(*goal.check);
  switch (goal.harm.value()) {
    case Harm::kStarvesPods: return run.longest_wait.length >= starving_wait(run, other);
    case Harm::kKeepsIdleNodes: return !run.kept_nodes.empty() && other.kept_nodes.empty();
    case Harm::kFloodsApi: break;
  }
  // A blocked drain or a failing launch sends requests for as long as it lasts, which is not up to a policy.
  const auto decided = [](const Judgement& one) { return api_requests(one) - one.machine_requests; };
  return api_requests(run) > api_requests(other) &&
         (decided(run) > kFloodFactor * decided(other) + kFloodRequests ||
          target_changes(run) > kFloodFactor * target_changes(other) + kFloodTargetChanges);
}

Duration starving_wait(const Judgement& run, const Judgement& other) {
  return std::max(other.longest_wait.length, run.longest_wait.excusable) + kStarvingMargin;
}

int64_t api_requests(const Judgement& run) {
  return static_cast<int64_t>(run.metrics[Metric::kApiRequests].value_or(0));
}

int64_t target_changes(const Judgement& run) {
  int64_t changes = 0;
  for (const NamedSeries& series : run.series) {
    const std::optional<SeriesKey> key = series.key();
    if (key && key->measure == SeriesKey::kTarget) changes += std::ssize(series.steps) - 1;
  }
  return changes;
}

}  // namespace scalerace::explore
