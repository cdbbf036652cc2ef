#include "scenarios/run/compare.h"

#include <algorithm>

namespace scalerace {
namespace {

// Policies make different requests, which moves the same step by a moment. That is no parting.
constexpr Duration kShortestParting = 2s;

Contrast contrast_of(const std::vector<RunResult>& runs) {
  Contrast contrast = Contrast::kNoViolation;
  for (const CheckKind check : all_of<CheckKind>()) {
    const auto violating =
        std::ranges::count_if(runs, [&](const RunResult& run) { return run.judgement.violates(check); });
    if (violating == 0) continue;
    if (violating < std::ssize(runs)) return Contrast::kDifferentChecks;
    contrast = Contrast::kSameChecks;
  }
  return contrast;
}

bool tells_more(Contrast contrast, uint64_t seed, const ScenarioComparison& than) {
  return contrast > than.contrast || (contrast == than.contrast && seed < than.shown_seed);
}

std::vector<RunResult> run_each(const Subject& subject, const std::vector<NamedPolicy>& policies,
                                const RunOptions& options) {
  std::vector<RunResult> runs;
  runs.reserve(policies.size());
  for (const NamedPolicy& policy : policies) runs.push_back(subject.run(policy, options));
  return runs;
}

void add_seed(ScenarioComparison& comparison, std::vector<RunResult> runs) {
  const Contrast contrast = contrast_of(runs);
  const bool shown = tells_more(contrast, runs.front().seed, comparison);
  if (shown) {
    comparison.contrast = contrast;
    comparison.shown_seed = runs.front().seed;
  }
  for (size_t policy = 0; policy < runs.size(); ++policy) {
    comparison.policies[policy].tally.add(runs[policy]);
    if (shown) comparison.policies[policy].shown = std::move(runs[policy]);
  }
}

// Causes are traced only for the runs that are shown.
void trace_causes(ScenarioComparison& comparison, const Subject& subject,
                  const std::vector<NamedPolicy>& policies) {
  for (size_t policy = 0; policy < policies.size(); ++policy) {
    RunResult& shown = comparison.policies[policy].shown;
    if (!shown.judgement.violations.empty()) shown = subject.run(policies[policy], {.seed = shown.seed});
  }
}

std::optional<Parting> parting_in(const ScenarioComparison& comparison, size_t series) {
  std::vector<Time> times{comparison.scenario.duration + kShortestParting};
  for (const PolicyOutcome& outcome : comparison.policies) {
    for (const Step& step : outcome.shown.judgement.series.at(series).steps) times.push_back(step.at);
  }
  std::ranges::sort(times);
  std::optional<Time> apart_since;
  for (size_t index = 0; index + 1 < times.size(); ++index) {
    std::vector<int64_t> values;
    values.reserve(comparison.policies.size());
    for (const PolicyOutcome& outcome : comparison.policies) {
      values.push_back(value_at(outcome.shown.judgement.series[series].steps, times[index]));
    }
    if (std::ranges::min(values) == std::ranges::max(values)) {
      apart_since.reset();
      continue;
    }
    if (!apart_since) apart_since = times[index];
    if (times[index + 1] - *apart_since >= kShortestParting) {
      return Parting{*apart_since, comparison.policies[0].shown.judgement.series[series].name, values};
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_decided_series(std::string_view name) {
  return name.ends_with(".target") || name.ends_with(".replicas");
}

std::optional<Parting> first_parting(const ScenarioComparison& comparison) {
  const std::vector<NamedSeries>& all = comparison.policies.front().shown.judgement.series;
  for (const bool decided : {true, false}) {
    std::optional<Parting> first;
    for (size_t series = 0; series < all.size(); ++series) {
      if (is_decided_series(all[series].name) != decided) continue;
      std::optional<Parting> parting = parting_in(comparison, series);
      if (parting && (!first || parting->at < first->at)) first = std::move(parting);
    }
    if (first) return first;
  }
  return std::nullopt;
}

void CompareResult::absorb(const CompareResult& other) {
  for (size_t index = 0; index < scenarios.size(); ++index) {
    ScenarioComparison& mine = scenarios[index];
    const ScenarioComparison& theirs = other.scenarios.at(index);
    const bool shown = tells_more(theirs.contrast, theirs.shown_seed, mine);
    if (shown) {
      mine.contrast = theirs.contrast;
      mine.shown_seed = theirs.shown_seed;
    }
    for (size_t policy = 0; policy < mine.policies.size(); ++policy) {
      mine.policies[policy].tally.absorb(theirs.policies.at(policy).tally);
      if (shown) mine.policies[policy].shown = theirs.policies.at(policy).shown;
    }
  }
}

CompareResult compare(const std::vector<Contest>& contests, const std::vector<NamedPolicy>& policies,
                      const Execution& execution) {
  CompareResult result;
  RunNumbers numbers;
  for (const Contest& contest : contests) {
    ScenarioComparison comparison{.scenario = contest.subject.summary(), .seeds = contest.seeds};
    for (const NamedPolicy& policy : policies) comparison.policies.push_back({.policy = policy.name});
    result.scenarios.push_back(std::move(comparison));
    numbers.add_item(contest.seeds.count);
  }
  for_each_run(
      numbers.size(), execution,
      [&](size_t number) {
        const auto [item, nth] = numbers.locate(number);
        const Contest& contest = contests[item];
        return run_each(contest.subject, policies, {.seed = contest.seeds.at(nth), .with_causes = false});
      },
      [&](size_t number, std::vector<RunResult> runs) {
        add_seed(result.scenarios[numbers.locate(number).first], std::move(runs));
      });
  for (size_t item = 0; item < contests.size(); ++item) {
    trace_causes(result.scenarios[item], contests[item].subject, policies);
  }
  return result;
}

}  // namespace scalerace
