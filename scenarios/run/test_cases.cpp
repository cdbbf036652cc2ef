#include "scenarios/run/test_cases.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "scenarios/format/limits.h"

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

void require_able_to_fail(const PlannedCase& planned) {
  const CaseOutcome& blank = planned.blank;
  if (blank.scenario.releases.empty() && expects_only_health(planned)) {
    throw InputError(
        {blank.file},
        "there is no node group and no HPA, so no check can be violated and a pass would prove nothing",
        "Add `nodeGroups`, an `hpa` or the manifests that hold them, or a case with an `expect`.");
  }
  if (blank.tolerance && (blank.scenario.duration <= *blank.tolerance || blank.needed() == 0)) {
    throw InputError({blank.file}, "any run would meet `observed`, so a pass would prove nothing",
                     "Make `duration` longer than `observed.tolerance`, and `observed.share` more than 0.");
  }
}

// A clean run says nothing of an event that comes after its end. A fault there is among the untouched.
void add_late_events(const Scenario& scenario, const RunResult& run, std::vector<Shortfall>& breaches) {
  for (int event = 0; event < std::ssize(scenario.events); ++event) {
    if (scenario.events[static_cast<size_t>(event)].at <= scenario.duration) continue;
    if (std::ranges::binary_search(run.untouched_events, event)) continue;
    breaches.push_back({fmt::format("{} comes after the run's `duration` of {}, so the case does not test it",
                                    describe_event(scenario, event), format_duration(scenario.duration))});
    return;
  }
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
    std::vector<Shortfall> breaches = breaches_of(planned.expect, run.judgement);
    if (expects_only_health(planned) && !planned.sets_duration) add_late_events(scenario, run, breaches);
    outcome.breached = short_seed(seed, std::move(breaches));
    outcome.missed = short_seed(seed, misses_of(planned.expect, run.judgement));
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
    const bool sets_duration = std::ranges::count(wanted.set, "duration", &Override::path) > 0;
    planned.push_back(
        {std::move(subject), std::move(policy), wanted.expect, std::move(blank), sets_duration});
    require_able_to_fail(planned.back());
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
