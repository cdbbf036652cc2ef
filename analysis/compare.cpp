#include "analysis/compare.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/shortcoming.h"

namespace scalerace {
namespace {

// Policies make different requests, which moves the same step by a moment. That is no divergence.
constexpr Duration kShortestDivergence = 2s;

Contrast contrast_of(const std::vector<PolicyOutcome>& outcomes) {
  Contrast contrast = Contrast::kNoViolation;
  for (const CheckKind check : all_of<CheckKind>()) {
    const auto violating = std::ranges::count_if(
        outcomes, [&](const PolicyOutcome& one) { return one.shown.judgement.violates(check); });
    if (violating == 0) continue;
    if (violating < std::ssize(outcomes)) return Contrast::kDifferentChecks;
    contrast = Contrast::kSameChecks;
  }
  return contrast;
}

void absorb_seeds(ScenarioComparison& mine, ScenarioComparison theirs) {
  const bool tells_more = theirs.contrast > mine.contrast ||
                          (theirs.contrast == mine.contrast && theirs.shown_seed < mine.shown_seed);
  if (tells_more) {
    mine.contrast = theirs.contrast;
    mine.shown_seed = theirs.shown_seed;
  }
  for (size_t policy = 0; policy < mine.policies.size(); ++policy) {
    PolicyOutcome& outcome = theirs.policies.at(policy);
    mine.policies[policy].tally.absorb(outcome.tally);
    if (!tells_more) continue;
    mine.policies[policy].shown = std::move(outcome.shown);
    mine.policies[policy].failed_to = std::move(outcome.failed_to);
  }
}

ScenarioComparison compare_seed(const Subject& subject, const std::vector<NamedPolicy>& policies,
                                uint64_t seed) {
  ScenarioComparison comparison{.shown_seed = seed};
  for (const NamedPolicy& policy : policies) {
    PolicyOutcome& outcome = comparison.policies.emplace_back();
    outcome.shown = subject.run(policy, {.seed = seed, .with_causes = false});
    outcome.tally.add(outcome.shown);
  }
  comparison.contrast = contrast_of(comparison.policies);
  return comparison;
}

std::optional<Divergence> divergence_in(const ScenarioComparison& comparison, size_t series) {
  std::vector<Time> times{comparison.scenario.duration + kShortestDivergence};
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
    if (times[index + 1] - *apart_since >= kShortestDivergence) {
      return Divergence{*apart_since, comparison.policies[0].shown.judgement.series[series].name, values};
    }
  }
  return std::nullopt;
}

void examine_shown_runs(ScenarioComparison& comparison, const Subject& subject,
                        const std::vector<NamedPolicy>& policies) {
  const auto violates = [](const PolicyOutcome& one) { return !one.shown.judgement.violations.empty(); };
  const auto violating = std::ranges::find_if(comparison.policies, violates);
  if (violating == comparison.policies.end()) return;
  const NamedPolicy& at_fault = policies[static_cast<size_t>(violating - comparison.policies.begin())];
  for (size_t index = 0; index < policies.size(); ++index) {
    PolicyOutcome& outcome = comparison.policies[index];
    // Causes are traced only for the runs that are shown.
    if (violates(outcome)) {
      outcome.shown = subject.run(policies[index], {.seed = outcome.shown.seed});
    } else {
      outcome.failed_to = shortcoming_of(subject, policies[index], at_fault, outcome.shown.seed);
    }
  }
}

}  // namespace

std::vector<std::string> warnings_of(const ScenarioComparison& comparison) {
  std::vector<std::string> warnings = comparison.scenario.warnings;
  for (const int event : comparison.policies.front().shown.ineffective_events) {
    const auto ineffective = [event](const PolicyOutcome& outcome) {
      return std::ranges::binary_search(outcome.shown.ineffective_events, event);
    };
    if (!std::ranges::all_of(comparison.policies, ineffective)) continue;
    warnings.push_back(fmt::format("on seed {} of {}, the fault events.{} had no effect under any policy",
                                   comparison.shown_seed, comparison.scenario.name, event));
  }
  return warnings;
}

std::optional<Divergence> first_divergence(const ScenarioComparison& comparison) {
  const std::vector<NamedSeries>& all = comparison.policies.front().shown.judgement.series;
  for (const bool desired : {true, false}) {
    std::optional<Divergence> first;
    for (size_t series = 0; series < all.size(); ++series) {
      if (all[series].is_desired_state() != desired) continue;
      std::optional<Divergence> divergence = divergence_in(comparison, series);
      if (divergence && (!first || divergence->at < first->at)) first = std::move(divergence);
    }
    if (first) return first;
  }
  return std::nullopt;
}

void CompareResult::absorb(const CompareResult& other) {
  for (size_t index = 0; index < scenarios.size(); ++index)
    absorb_seeds(scenarios[index], other.scenarios.at(index));
}

CompareResult compare(const std::vector<CompareInput>& inputs, const std::vector<NamedPolicy>& policies,
                      const Execution& execution) {
  CompareResult result;
  for (const CompareInput& input : inputs) {
    result.scenarios.push_back({.scenario = input.subject.summary(), .seeds = input.seeds});
    for (const NamedPolicy& policy : policies)
      result.scenarios.back().policies.push_back({.policy = policy.name});
  }
  for_each_seed(
      inputs, execution,
      [&](size_t item, uint64_t seed) { return compare_seed(inputs[item].subject, policies, seed); },
      [&](size_t item, ScenarioComparison seed) { absorb_seeds(result.scenarios[item], std::move(seed)); });
  for (size_t item = 0; item < inputs.size(); ++item)
    examine_shown_runs(result.scenarios[item], inputs[item].subject, policies);
  return result;
}

}  // namespace scalerace
