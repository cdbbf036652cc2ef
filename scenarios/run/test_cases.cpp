#include "scenarios/run/test_cases.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "scenarios/format/limits.h"
#include "scenarios/run/waiting.h"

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
    steps += std::ssize(workload.load.cpu.total) + std::ssize(workload.load.memory.total);
    for (const auto& [metric, series] : workload.load.external) steps += std::ssize(series);
  }
  const auto check = [&](int64_t in_each, int64_t limit, std::string_view what) {
    limits::enforce(std::ssize(scenario.cases) * in_each, limit, what, scenario.cases.back().where,
                    "Split the cases among several files, and test each by itself.");
  };
  check(std::ssize(scenario.groups) + std::ssize(scenario.workloads), limits::kCaseItems,
        "cases times groups and workloads");
  check(steps, limits::kCaseEvents, "cases times events and points of load");
}

// Whether the case asks for nothing but that no check is violated.
bool expects_only_health(const PlannedCase& planned) {
  const Expectation& expect = planned.expect;
  return !planned.blank.tolerance && expect.violations.empty() && expect.always.empty() &&
         expect.values.empty() && expect.final.empty() && expect.metrics.empty();
}

// Why a pass would prove less than it seems to, if it would. It follows kDoubtRemark.
std::optional<std::string> doubt_about(const PlannedCase& planned, const Case& wanted) {
  const CaseOutcome& blank = planned.blank;
  const Scenario& scenario = planned.subject.scenario();
  if (blank.tolerance && blank.needed() == 0)
    return ": any run would meet `observed`. Make `observed.share` more than 0.";
  if (blank.tolerance && scenario.duration <= *blank.tolerance) {
    return " for its timing: the run is no longer than `observed.tolerance`. Lengthen "
           "`duration`.";
  }
  if (!expects_only_health(planned)) return std::nullopt;
  if (blank.scenario.releases.empty()) {
    return ": there is no node group and no HPA, so no check can be violated. Add "
           "`nodeGroups`, an `hpa` or the manifests that hold them, or a case with an `expect`.";
  }
  // A case that sets the duration may mean to leave later events out.
  if (std::ranges::count(wanted.set, "duration", &Override::path) > 0) return std::nullopt;
  const auto late =
      std::ranges::find_if(scenario.events, [&](const Event& event) { return event.at > scenario.duration; });
  if (late == scenario.events.end()) return std::nullopt;
  return fmt::format(" because of {}, which comes after the run's end. Lengthen `duration`.",
                     describe_event(scenario, static_cast<int>(late - scenario.events.begin())));
}

ShortSeeds short_seed(uint64_t seed, std::vector<Shortfall> shortfalls) {
  if (shortfalls.empty()) return {};
  return {{1, seed}, std::move(shortfalls)};
}

void add_distances(const std::vector<Distance>& distances, CaseOutcome& outcome) {
  double furthest = 0;
  for (const Distance& distance : distances) {
    const double seconds =
        distance.shift ? to_seconds(*distance.shift) : std::numeric_limits<double>::infinity();
    outcome.distances[distance.series].add(seconds);
    furthest = std::max(furthest, seconds);
  }
  outcome.distance.add(furthest);
}

CaseOutcome judge_seed(const PlannedCase& planned, uint64_t seed) {
  const RunResult run = planned.subject.run(planned.policy, {.seed = seed, .with_causes = false});
  const Scenario& scenario = planned.subject.scenario();
  CaseOutcome outcome{.runs = 1};
  for (const int event : run.untouched_events) outcome.untouched.push_back(describe_event(scenario, event));
  if (planned.blank.tolerance) {
    outcome.missed = short_seed(seed, misses_of(*scenario.observed, run.judgement));
    add_distances(run.judgement.distances, outcome);
  } else {
    outcome.breached = short_seed(seed, breaches_of(planned.expect, run.judgement));
    outcome.missed = short_seed(seed, misses_of(planned.expect, run.judgement));
  }
  for (const Waiting& waiting : waiting_in(run.judgement, scenario.duration)) {
    if (waiting.at_end > 0) outcome.pending_at_end[waiting.workload] = 1;
  }
  outcome.met = outcome.breached.shortfalls.empty() && outcome.missed.shortfalls.empty() ? 1 : 0;
  return outcome;
}

}  // namespace

void ShortSeeds::absorb(const ShortSeeds& other) {
  count.absorb(other.count);
  if (other.count.seeds > 0 && count.first == other.count.first) shortfalls = other.shortfalls;
}

int CaseOutcome::needed() const {
  // The margin keeps 0.3 of 10 seeds at 3.
  return static_cast<int>(std::ceil(share * seeds.count - 1e-9));
}

bool CaseOutcome::failed() const {
  return breached.count.seeds > 0 || missed_too_often() || (finished() && !untouched.empty());
}

void CaseOutcome::absorb(const CaseOutcome& other) {
  if (other.runs == 0) return;
  if (runs == 0) untouched = other.untouched;
  std::erase_if(untouched,
                [&](const std::string& fault) { return std::ranges::count(other.untouched, fault) == 0; });
  runs += other.runs;
  met += other.met;
  breached.absorb(other.breached);
  missed.absorb(other.missed);
  distance.absorb(other.distance);
  for (const auto& [series, spread] : other.distances) distances[series].absorb(spread);
  for (const auto& [workload, count] : other.pending_at_end) pending_at_end[workload] += count;
}

int TestResult::passed() const {
  return static_cast<int>(std::ranges::count_if(cases, &CaseOutcome::passed));
}

int TestResult::failed() const {
  return static_cast<int>(std::ranges::count_if(cases, &CaseOutcome::failed));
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
    if (base.cases.empty() && base.observed) blank.tolerance = base.observed->tolerance;
    blank.policy_replaced = blank.tolerance && subject.observed_under_another(policy);
    planned.push_back({std::move(subject), std::move(policy), wanted.expect, std::move(blank)});
    if (auto doubt = doubt_about(planned.back(), wanted))
      planned.back().blank.scenario.warnings.push_back(std::string(kDoubtRemark) + *doubt);
  }
  return planned;
}

TestResult run_cases(const std::vector<PlannedCase>& cases, const Execution& execution) {
  TestResult result;
  RunNumbers numbers;
  for (const PlannedCase& planned : cases) {
    result.cases.push_back(planned.blank);
    numbers.add_item(planned.blank.seeds.count);
  }
  for_each_run(
      numbers.size(), execution,
      [&](size_t number) {
        const auto [item, nth] = numbers.locate(number);
        return judge_seed(cases[item], cases[item].blank.seeds.at(nth));
      },
      [&](size_t number, const CaseOutcome& seed) {
        result.cases[numbers.locate(number).first].absorb(seed);
      });
  return result;
}

}  // namespace scalerace
