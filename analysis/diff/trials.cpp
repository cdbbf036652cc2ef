#include "analysis/diff/trials.h"

#include <algorithm>

#include "analysis/diff/culprits.h"

namespace scalerace {
namespace {

// A race that both sides have strikes on some seeds more or fewer.
constexpr double kShareOfSeedsByChance = 0.25;
// What the autoscaler and the HPA add to the time of a new node or pod.
constexpr Duration kTimeToReact = 1min;

// A workload with an allowance of its own answers for its own rise, which so leaves the sum over all.
double rise_judged_apart(const DiffTrial& trial, const MetricKey& sum) {
  if (sum.of_workload() || sum.metric == Metric::kPendingP99) return 0;
  double rise = 0;
  for (const auto& [key, spread] : trial.head.tally.of_workloads) {
    if (key.metric == sum.metric) rise += spread.median() - trial.base.tally[key].median();
  }
  return std::max(rise, 0.0);
}

Duration time_for_a_node(const Scenario& scenario) {
  Duration longest{};
  for (const NodeGroupSpec& group : scenario.groups)
    longest = std::max(longest, group.create_time.max + group.boot_time.max + group.ready_time.max);
  return longest + kTimeToReact;
}

// Without an allowance, only the bill and the metrics of harm can be worse, and only beyond the base's own
// spread. The others are counters.
bool is_harm(const DiffTrial& trial, Metric metric, const Scenario& base) {
  const Spread& before = trial.base.tally[metric];
  const double after = trial.head.tally[metric].median() - rise_judged_apart(trial, metric);
  if (metric == Metric::kNodeHours)
    return trial.base.tally[Metric::kCost].empty() || trial.head.tally[Metric::kCost].empty();
  if (metric == Metric::kCost) return true;
  if (after <= before.greatest()) return false;
  if (metric == Metric::kPendingP99) return after > to_seconds(time_for_a_node(base));
  if (metric == Metric::kOverloadSeconds) return after - before.median() > to_seconds(kTimeToReact);
  return metric == Metric::kDownSeconds;
}

void find_worse(DiffTrial& trial, const Scenario& base, const Allowances& allowances) {
  trial.worse_checks.clear();
  trial.worse_metrics.clear();
  for (const CheckKind check : all_of<CheckKind>()) {
    if (trial.head.tally[check].seeds - trial.base.tally[check].seeds >
        kShareOfSeedsByChance * trial.seeds.count)
      trial.worse_checks.push_back(check);
  }
  for (const MetricKey& key : all_metrics_and(workload_metrics(allowances))) {
    if (exceeds_allowance(trial, key, allowances) &&
        (is_given(key, allowances) || is_harm(trial, key.metric, base)))
      trial.worse_metrics.push_back(key);
  }
}

std::optional<Tally> run_seeds(const Subject& subject, const NamedPolicy& policy, Seeds seeds,
                               const Allowances& allowances, const Execution& execution) {
  const std::vector<MetricKey> wanted = workload_metrics(allowances);
  Tally tally;
  const bool finished = for_each_run(
      static_cast<size_t>(seeds.count), execution,
      [&](size_t number) { return subject.run(policy, {.seed = seeds.at(number), .with_causes = false}); },
      [&](size_t, const RunResult& run) { tally.add(run, wanted); });
  return finished ? std::optional(tally) : std::nullopt;
}

bool has_first_harm_of(const DiffTrial& wanted, const DiffTrial& trial) {
  return wanted.worse_checks.empty()
             ? std::ranges::count(trial.worse_metrics, wanted.worse_metrics.front()) > 0
             : std::ranges::count(trial.worse_checks, wanted.worse_checks.front()) > 0;
}

}  // namespace

bool exceeds_allowance(const DiffTrial& trial, const MetricKey& key, const Allowances& allowances) {
  const Spread& before = trial.base.tally[key];
  const Spread& after = trial.head.tally[key];
  return !before.empty() && !after.empty() &&
         rises_too_far(key, before.median(), after.median() - rise_judged_apart(trial, key), allowances);
}

std::optional<DiffTrial> compare_scenario(const ScenarioSides& sides,
                                          const std::vector<SettingChange>& changes,
                                          const NamedPolicy& policy, Seeds seeds,
                                          const Allowances& allowances, const Execution& execution) {
  const Subject base(sides.base, sides.base_request);
  const Subject head(sides.head, sides.head_request);
  const std::optional<Tally> before = run_seeds(base, policy, seeds, allowances, execution);
  const std::optional<Tally> after = run_seeds(head, policy, seeds, allowances, execution);
  if (!before || !after) return std::nullopt;
  DiffTrial trial{seeds, {base.summary(), policy.name, *before}, {head.summary(), policy.name, *after}};
  find_worse(trial, sides.base, allowances);
  if (!trial.worse()) return trial;
  CulpritSearch search(sides, changes);
  trial.changes = search.find([&](size_t count) -> std::optional<bool> {
    const std::optional<Tally> tally =
        run_seeds({*search.cluster_with(count), sides.head_request}, policy, seeds, allowances, execution);
    if (!tally) return std::nullopt;
    DiffTrial partly = trial;
    partly.head.tally = *tally;
    find_worse(partly, sides.base, allowances);
    return has_first_harm_of(trial, partly);
  });
  return trial;
}

}  // namespace scalerace
