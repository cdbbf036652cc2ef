#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "input/limits.h"
#include "reports/json/packing.h"
#include "reports/json/shards.h"

namespace scalerace::reports {
namespace {

void expect(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

void check_count(int64_t count, int64_t most) {
  expect(count >= 0 && count <= most, "its counts do not add up");
}

void check_runs(int runs, Seeds seeds) {
  check_count(seeds.count - 1, limits::kSeeds - 1);
  check_count(runs, seeds.count);
}

void check_spread(const Spread& spread, int runs) {
  int64_t total = 0;
  for (const auto& [value, count] : spread.counts) {
    check_count(count - 1, runs);
    total += count;
  }
  check_count(total, runs);
}

void check_tally(const Tally& tally, Seeds seeds) {
  check_runs(tally.runs, seeds);
  check_count(tally.violating.seeds, tally.runs);
  check_count(tally.unasked_runs, tally.runs);
  for (const SeedCount& check : tally.checks) check_count(check.seeds, tally.runs);
  check_spread(tally.violations, tally.runs);
  const auto check_values = [&](const Spread& metric) {
    check_spread(metric, tally.runs);
    expect(metric.empty() || std::isfinite(metric.greatest()), "a metric has no value");
  };
  std::ranges::for_each(tally.metrics, check_values);
  for (const auto& [key, spread] : tally.of_workloads) check_values(spread);
  expect(tally.runs == 0 || !tally.violations.empty(), "a run has no figures");
}

void check_point(const SweepPoint& point, Seeds seeds) {
  check_tally(point.tally, seeds);
  check_spread(point.unserved_pods, point.tally.runs);
  check_count(point.runs_without_pods, point.tally.runs);
  check_spread(point.stuck_pods, point.tally.runs);
}

void check_shown_run(const RunResult& run, const RunResult& first) {
  const std::vector<NamedSeries>& all = run.judgement.series;
  expect(std::ranges::equal(all, first.judgement.series, {}, &NamedSeries::name, &NamedSeries::name),
         "its policies have different series");
  for (const NamedSeries& series : all) {
    expect(!series.steps.empty() && series.steps.front().at == 0s &&
               std::ranges::is_sorted(series.steps, {}, &Step::at),
           "a series is out of order");
  }
}

}  // namespace

void check_part(const CompareResult& result) {
  expect(!result.scenarios.empty(), "it has no scenario");
  for (const ScenarioComparison& comparison : result.scenarios) {
    expect(!comparison.policies.empty(), "it has no policy");
    expect(std::ranges::equal(comparison.policies, result.scenarios.front().policies, {},
                              &PolicyOutcome::policy, &PolicyOutcome::policy),
           "its scenarios have different policies");
    for (const PolicyOutcome& outcome : comparison.policies) {
      check_tally(outcome.tally, comparison.seeds);
      check_shown_run(outcome.shown, comparison.policies.front().shown);
    }
  }
}

void check_part(const TestResult& result) {
  expect(!result.cases.empty(), "it has no case");
  for (const CaseOutcome& outcome : result.cases) {
    check_runs(outcome.runs, outcome.seeds);
    expect(outcome.share >= 0 && outcome.share <= 1, "a share is not from 0 to 1");
    check_count(outcome.met, outcome.runs);
    check_count(outcome.unasked_runs, outcome.runs);
    for (const ShortSeeds* seeds : {&outcome.breached, &outcome.missed}) {
      check_count(seeds->count.seeds, outcome.runs);
      expect(seeds->count.seeds == 0 || !seeds->shortfalls.empty(), "a case failed without a reason");
    }
    for (const auto& [workload, seeds] : outcome.pending_at_end) check_count(seeds, outcome.runs);
    check_spread(outcome.distance, outcome.runs);
    for (const auto& [series, spread] : outcome.distances) check_spread(spread, outcome.runs);
  }
}

void check_part(const SweepResult& result) {
  size_t grid = 1;
  for (const Axis& axis : result.axes) grid = std::min(grid * axis.values.size(), result.points.size() + 1);
  expect(!result.axes.empty() && grid > 0 && grid == result.points.size(),
         "its settings do not fill its grid");
  for (const SweepPoint& point : result.points) {
    expect(point.values.size() == result.axes.size(), "a setting is not on its grid");
    check_point(point, result.seeds);
    for (const MetricKey& key : result.workload_metrics())
      expect(point.tally.runs == 0 || !point.tally[key].empty(), "a required metric has no value");
  }
  if (result.as_written) check_point(*result.as_written, result.seeds);
}

void check_part(const explore::ExploreResult& result) {
  check_count(result.runs, kLargestPackedInt);
  check_count(result.hits, result.runs);
  check_count(result.clusters, kLargestPackedInt);
  for (const auto& [goal, apart] : result.set_apart) {
    check_count(apart.runs, result.runs);
    check_count(apart.by_chance, apart.runs);
  }
  check_count(result.unasked_runs, result.runs);
  int64_t total = 0;
  const auto add = [&total](int count) {
    check_count(count, kLargestPackedInt);
    check_count(total += count, kLargestPackedInt);
  };
  for (const auto& [kind, tried] : result.tried) {
    for (const auto& [label, counts] : tried.labels) {
      add(counts.runs);
      check_count(counts.effective, counts.runs);
    }
  }
  total = 0;
  for (const auto& [shape, finding] : result.shapes) {
    add(finding.runs);
    expect(finding.runs > 0 && std::ranges::is_sorted(shape.causes), "a finding is malformed");
  }
}

}  // namespace scalerace::reports
