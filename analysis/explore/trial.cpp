#include "analysis/explore/trial.h"

#include <algorithm>
#include <iterator>

#include "analysis/expect.h"
#include "analysis/run_on.h"
#include "running/tally.h"
#include "scenarios/format/writer.h"

namespace scalerace::explore {
namespace {

Duration time_to_act_in(const Scenario& scenario) {
  Duration quickest_node = kNever;
  for (const NodeGroupSpec& group : scenario.groups)
    quickest_node =
        std::min(quickest_node, group.create_time.min + group.boot_time.min + group.ready_time.min);
  const auto two_loops = [&](Role role) { return 2 * pace_of(scenario, role).value_or(Pace{}).period; };
  return std::max<Duration>(scenario.groups.empty() ? 0s : two_loops(Role::kNodeScaler) + quickest_node,
                            two_loops(Role::kPodScaler));
}

}  // namespace

TrialRunner::TrialRunner(const Subject& subject, Contenders contenders, bool match,
                         const std::vector<EventKind>& doubted)
    : base_(subject.scenario()),
      end_of_faults_(base_.duration),
      summary_(subject.summary()),
      contenders_(std::move(contenders)),
      time_to_act_(time_to_act_in(base_)) {
  if (match && (!base_.observed || base_.observed->series.empty())) {
    throw InputError(
        {"--match"}, "the scenario has no `observed` series to match",
        "Add them, or make the scenario from logs with `scalerace timeline LOG --to-scenario FILE`.");
  }
  if (!match) base_.observed.reset();
  const auto is_guess = [&](const Event& event) {
    return match && std::ranges::count(doubted, event.kind()) > 0;
  };
  std::ranges::copy_if(base_.events, std::back_inserter(guesses_), is_guess);
  std::ranges::stable_sort(guesses_, {}, &Event::at);
  std::erase_if(base_.events, is_guess);
  // Each run copies the scenario, and needs none of these.
  base_.cases.clear();
  base_.assumptions.clear();
  base_.ignored.clear();
  base_.warnings.clear();
}

void TrialRunner::run_on() {
  base_.duration += time_to_settle(base_);
  summary_.add_overrides({{"duration", format_duration(base_.duration)}});
}

TrialRunner TrialRunner::with_base(Scenario base) const {
  TrialRunner other = *this;
  other.base_ = std::move(base);
  return other;
}

Scenario TrialRunner::scenario_of(const Trial& trial) const {
  Scenario scenario = base_;
  scenario.seed = trial.seed;
  scenario.events.insert(scenario.events.end(), trial.faults.begin(), trial.faults.end());
  return scenario;
}

RunResult TrialRunner::run(const Trial& trial, std::vector<Observer*> observers) const {
  return run(Simulation(scenario_of(trial)), policy(),
             {.seed = trial.seed, .with_causes = false, .observers = std::move(observers)});
}

RunResult TrialRunner::run(const Simulation& simulation, const NamedPolicy& policy,
                           const RunOptions& options) const {
  try {
    return simulation.run(policy, options);
  } catch (const std::logic_error& fault) {
    ScenarioSummary with_faults = summary_;
    with_faults.add_overrides({{"events", to_inline_yaml(to_value(simulation.scenario())["events"])}});
    throw RunFault(fault.what(), with_faults.replay(policy.name, options.seed));
  }
}

Judgement TrialRunner::judge(const Simulation& simulation, const NamedPolicy& policy,
                             std::optional<uint64_t> seed) const {
  return run(simulation, policy, {.seed = seed.value_or(simulation.scenario().seed), .with_causes = false})
      .judgement;
}

std::vector<Event> TrialRunner::effective_faults(const Trial& trial, const RunResult& run) const {
  std::vector<Event> faults;
  auto position = static_cast<int>(base_.events.size());
  for (const Event& fault : trial.faults) {
    if (!std::ranges::binary_search(run.ineffective_events, position++)) faults.push_back(fault);
  }
  return faults;
}

std::vector<Goal> TrialRunner::goals_met(const Judgement& run) const {
  if (base_.observed) return std::vector<Goal>(misses_of(*base_.observed, run).empty() ? 1 : 0);
  std::vector<Goal> goals;
  for (const CheckKind check : all_of<CheckKind>()) {
    if (run.violates(check)) goals.push_back({check});
  }
  return goals;
}

bool TrialRunner::shows(const Simulation& simulation, Goal goal, const Judgement& run) const {
  if (goal.is_match()) return !goals_met(run).empty();
  // What is no worse than a run in which nothing happens needs no run of the baseline.
  if (!is_worse(goal, run, Judgement())) return false;
  return !baseline() || is_worse(goal, run, judge(simulation, *baseline()));
}

// Two policies make different requests, so on one seed their random choices differ too, such as which group
// grows. This is a sequential test on further seeds: each on which the policy does as badly counts for it
// being to blame, and each on which the baseline does counts four times against that.
bool TrialRunner::is_chance(const Simulation& simulation, Goal goal, const Judgement& run) const {
  // Flapping needs pods to land on just the wrong nodes, which may be very rare under both.
  const uint64_t most_seeds = goal.check == CheckKind::kFlapping ? 2000 : 200;
  constexpr int kBaselineWeight = 4;
  constexpr int kProof = 16;
  if (!baseline()) return false;
  const uint64_t first = simulation.scenario().seed;
  const Judgement yardstick = judge(simulation, *baseline());
  int evidence = 1;
  for (uint64_t seed = first + 1; seed <= first + most_seeds && evidence > 0 && evidence < kProof; ++seed) {
    if (is_worse(goal, judge(simulation, policy(), seed), yardstick)) ++evidence;
    if (!is_worse(goal, run, judge(simulation, *baseline(), seed))) evidence -= kBaselineWeight;
  }
  return evidence <= 0;
}

}  // namespace scalerace::explore
