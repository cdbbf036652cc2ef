#include "analysis/prevent/incident.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "analysis/run_on.h"

namespace scalerace::prevent {
namespace {

constexpr int64_t kWorkForReplays = 2'000'000;
constexpr int kCalmReplays = 3;
constexpr Delay kShifts{1ms, 1min};

// The violations of the time that was observed are the incident. A scenario may go on for longer.
std::vector<CheckKind> checks_until(const Judgement& run, Time end) {
  std::vector<CheckKind> checks;
  for (const Violation& violation : run.violations) {
    if (violation.at <= end && std::ranges::count(checks, violation.check) == 0)
      checks.push_back(violation.check);
  }
  return checks;
}

}  // namespace

bool is_fault(const Event& event) { return std::ranges::count(explore::kFaultKinds, event.kind()) > 0; }

Scenario timed(Scenario scenario, Timing timing, Time end) {
  scenario.seed = timing.seed;
  scenario.duration = end;
  if (timing.calm) std::erase_if(scenario.events, is_fault);
  for (Event& event : scenario.events) event.at += timing.shift;
  return scenario;
}

Incident::Incident(Variant as_given, uint64_t seed)
    : variant(std::move(as_given)),
      runner(variant.subject, {variant.policy}, false),
      seeds{seed, usual_seeds(runner.base()).count},
      end(runner.base().duration + kShifts.max + std::max<Duration>(time_to_settle(runner.base()), 10min)) {
  for (const EventKind kind : explore::kFaultKinds) {
    if (std::ranges::count(runner.base().events, kind, &Event::kind) > 0) faults.push_back(kind);
  }
  find_checks();
  add_replays();
}

void Incident::find_checks() {
  const Scenario& scenario = variant.subject.scenario();
  std::vector<RunResult> runs;
  for (size_t index = 0; std::cmp_less(index, seeds.count); ++index) {
    runs.push_back(variant.subject.run(variant.policy, {.seed = seeds.at(index), .with_causes = false}));
    cost.add(runs.back());
  }
  if (cost.violating.seeds == 0) {
    throw InputError(
        {scenario.name},
        fmt::format("no check is violated under {} on seeds {} to {}, so there is nothing to prevent",
                    variant.policy.name, seeds.first, seeds.last()),
        "Give the releases and faults of the incident, or look for faults with `scalerace explore`. If it "
        "was "
        "too short for a check, add a value such as `--set checks.autoscaler-stuck.after=1m`.");
  }
  const Time observed = scenario.observed ? scenario.observed->end(scenario.duration) : scenario.duration;
  const bool any_observed = std::ranges::any_of(
      runs, [&](const RunResult& run) { return !checks_until(run.judgement, observed).empty(); });
  const auto checks_of = [&](const RunResult& run) {
    return checks_until(run.judgement, any_observed ? observed : kNever);
  };
  std::ranges::stable_sort(runs, std::greater(), [&](const RunResult& run) { return checks_of(run).size(); });
  for (const RunResult& run : runs) {
    for (const CheckKind check : checks_of(run)) {
      if (std::ranges::count(checks, check) == 0) checks.push_back(check);
    }
  }
  worst = variant.subject.run(variant.policy, {.seed = runs.front().seed});
}

void Incident::add_replays() {
  std::vector<Timing> timings{{worst.seed}};
  Random random = Random(seeds.first).stream("timings");
  const int wanted = affordable(seeds.count, kWorkForReplays, 2);
  for (size_t index = 0; std::cmp_less(index, wanted); ++index) {
    const uint64_t seed = seeds.at(index);
    if (seed != worst.seed) timings.push_back({seed});
    timings.push_back({seed, std::chrono::floor<std::chrono::milliseconds>(random.draw(kShifts))});
    if (!faults.empty() && index < kCalmReplays) timings.push_back({.seed = seed, .calm = true});
  }
  for (const Timing timing : timings) {
    const Simulation simulation(timed(runner.base(), timing, end));
    replays.push_back(
        {timing, runner.run(simulation, variant.policy, {.seed = timing.seed, .with_causes = false})});
    for (const Violation& violation : replays.back().run.judgement.violations)
      replayed_checks.insert(violation.check);
  }
}

std::vector<CheckKind> Incident::recurring(const Judgement& run) const {
  std::vector<CheckKind> found;
  std::ranges::copy_if(checks, std::back_inserter(found),
                       [&](CheckKind check) { return run.violates(check); });
  return found;
}

// A loop is one event, but visits every group.
int64_t Incident::work_of(int64_t events) const {
  constexpr int64_t kGroupsThatDoubleIt = 48;
  return events + events * std::ssize(runner.base().groups) / kGroupsThatDoubleIt;
}

int Incident::affordable(int runs, int64_t work, int least) const {
  return static_cast<int>(
      std::clamp<int64_t>(work / std::max<int64_t>(work_of(worst.events), 1), least, runs));
}

}  // namespace scalerace::prevent
