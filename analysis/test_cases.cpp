#include "analysis/test_cases.h"

#include <algorithm>
#include <cmath>

#include "analysis/empty_tests.h"
#include "input/input_file.h"
#include "input/limits.h"
#include "models/objects/containers.h"

namespace scalerace {
namespace {

// Without `cases`, a scenario is held to its `observed`, or else to no violation.
Case implied_case(const Scenario& scenario) {
  if (!scenario.observed) return {.name = "no violation"};
  return {
      .name = "observed", .seeds = scenario.observed->seeds, .expect = {.share = scenario.observed->share}};
}

// Each case has a scenario of its own, and all are held at once.
void check_cases_fit(const Scenario& scenario) {
  if (scenario.cases.size() < 2) return;
  int64_t steps = std::ssize(scenario.events);
  for (const WorkloadSpec& workload : scenario.workloads) {
    for (const StepSeries* series : all_series(workload.load)) steps += std::ssize(*series);
  }
  const auto check = [&](int64_t in_each, int64_t limit, std::string_view what) {
    limits::enforce(std::ssize(scenario.cases) * in_each, limit, what, scenario.cases.back().where,
                    "Split the cases among several files, and test each by itself.");
  };
  check(std::ssize(scenario.groups) + std::ssize(scenario.workloads), limits::kCaseItems,
        "cases times groups and workloads");
  check(steps, limits::kCaseEvents, "cases times events and points of load");
}

ShortSeeds short_seed(uint64_t seed, std::vector<Shortfall> shortfalls) {
  if (shortfalls.empty()) return {};
  return {{1, seed}, std::move(shortfalls)};
}

void add_distances(const std::vector<Distance>& distances, CaseOutcome& outcome) {
  double furthest = 0;
  for (const Distance& distance : distances) {
    const double seconds = distance.shift ? to_seconds(*distance.shift) : HUGE_VAL;
    outcome.distances[distance.series].add(seconds);
    furthest = std::max(furthest, seconds);
  }
  outcome.distance.add(furthest);
}

CaseOutcome judge_seed(const PlannedCase& planned, uint64_t seed) {
  const RunResult run = planned.subject.run(planned.policy, {.seed = seed, .with_causes = false});
  const Scenario& scenario = planned.subject.scenario();
  CaseOutcome outcome{.runs = 1, .unasked_runs = run.program_unasked ? 1 : 0};
  for (const int event : run.ineffective_events)
    outcome.ineffective.push_back(describe_event(scenario, event));
  if (planned.blank.tolerance) {
    outcome.missed = short_seed(seed, misses_of(*scenario.observed, run.judgement));
    add_distances(run.judgement.distances, outcome);
  } else {
    outcome.breached = short_seed(seed, breaches_of(planned.expect, run.judgement));
    outcome.missed = short_seed(seed, misses_of(planned.expect, run.judgement));
  }
  for (const auto& [workload, pending] : run.pending_pods()) {
    if (pending->back().value > 0) outcome.pending_at_end[workload] = 1;
  }
  outcome.met = outcome.breached.shortfalls.empty() && outcome.missed.shortfalls.empty() ? 1 : 0;
  return outcome;
}

}  // namespace

void ShortSeeds::absorb(const ShortSeeds& other) {
  count.absorb(other.count);
  if (other.count.seeds > 0 && count.first == other.count.first) shortfalls = other.shortfalls;
}

int CaseOutcome::needed() const { return seeds_needed(share, seeds.count); }

bool CaseOutcome::failed() const {
  return breached.count.seeds > 0 || missed_too_often() || (finished() && !ineffective.empty());
}

void CaseOutcome::absorb(const CaseOutcome& other) {
  if (other.runs == 0) return;
  if (runs == 0) ineffective = other.ineffective;
  std::erase_if(ineffective,
                [&](const std::string& fault) { return std::ranges::count(other.ineffective, fault) == 0; });
  runs += other.runs;
  unasked_runs += other.unasked_runs;
  met += other.met;
  breached.absorb(other.breached);
  missed.absorb(other.missed);
  distance.absorb(other.distance);
  for (const auto& [series, spread] : other.distances) distances[series].absorb(spread);
  for (const auto& [workload, count] : other.pending_at_end) pending_at_end[workload] += count;
}

void TestResult::absorb(const TestResult& other) {
  for (size_t index = 0; index < cases.size(); ++index) cases[index].absorb(other.cases.at(index));
}

std::vector<PlannedCase> plan_cases(const ScenarioSource& source, const LoadRequest& request,
                                    const PolicyChoice& policies, std::optional<Seeds> seeds) {
  const Scenario base = source.scenario();
  check_cases_fit(base);
  std::vector<PlannedCase> planned;
  for (const Case& wanted : base.cases.empty() ? std::vector{implied_case(base)} : base.cases) {
    LoadRequest with_set = request;
    with_set.overrides.insert(with_set.overrides.end(), wanted.set.begin(), wanted.set.end());
    Subject subject(source.scenario(wanted.set, planned.size()), with_set);
    subject.require_placement_modelled();
    NamedPolicy policy = wanted.policy ? policies.from_file(*wanted.policy, wanted.where)
                                       : policies.for_scenario(subject.scenario());
    const Seeds own = wanted.seeds ? Seeds{1, *wanted.seeds} : Seeds{subject.scenario().seed, 1};
    CaseOutcome blank{.scenario = subject.summary(),
                      .file = request.scenario.value_or(base.name),
                      .name = wanted.name,
                      .policy = policy.name,
                      .seeds = seeds.value_or(own),
                      .share = wanted.expect.share};
    const Location where = base.cases.empty() ? Location{display_name(blank.file)} : wanted.where;
    if (base.cases.empty() && base.observed) {
      blank.tolerance = base.observed->tolerance;
      blank.policy_replaced = subject.observed_under_another(policy);
      require_observed_can_fail(subject.scenario(), where);
    } else {
      require_case_can_fail(subject.scenario(), wanted, where);
    }
    planned.push_back({std::move(subject), std::move(policy), wanted.expect, std::move(blank)});
  }
  return planned;
}

TestResult run_cases(const std::vector<PlannedCase>& cases, const Execution& execution) {
  TestResult result;
  for (const PlannedCase& planned : cases) result.cases.push_back(planned.blank);
  for_each_seed(
      result.cases, execution, [&](size_t item, uint64_t seed) { return judge_seed(cases[item], seed); },
      [&](size_t item, const CaseOutcome& seed) { result.cases[item].absorb(seed); });
  return result;
}

}  // namespace scalerace
