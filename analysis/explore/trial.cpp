#include "analysis/explore/trial.h"

#include <algorithm>
#include <iterator>

#include "analysis/expect.h"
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

TrialRunner::TrialRunner(const Subject& subject, NamedPolicy policy, bool match,
                         const std::vector<EventKind>& doubted)
    : base_(subject.scenario()),
      summary_(subject.summary()),
      policy_(std::move(policy)),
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

Scenario TrialRunner::scenario_of(const Trial& trial) const {
  Scenario scenario = base_;
  scenario.seed = trial.seed;
  scenario.events.insert(scenario.events.end(), trial.faults.begin(), trial.faults.end());
  return scenario;
}

RunResult TrialRunner::run(const Trial& trial, std::vector<Observer*> observers) const {
  return run(scenario_of(trial),
             {.seed = trial.seed, .with_causes = false, .observers = std::move(observers)});
}

RunResult TrialRunner::run(Scenario scenario, const RunOptions& options) const {
  const Simulation simulation(std::move(scenario));
  try {
    return simulation.run(policy_, options);
  } catch (const std::logic_error& fault) {
    ScenarioSummary with_faults = summary_;
    with_faults.add_overrides({{"events", to_inline_yaml(to_value(simulation.scenario())["events"])}});
    throw RunFault(fault.what(), with_faults.replay(policy_.name, options.seed));
  }
}

std::vector<Event> TrialRunner::effective_faults(const Trial& trial, const RunResult& run) const {
  std::vector<Event> faults;
  auto position = static_cast<int>(base_.events.size());
  for (const Event& fault : trial.faults) {
    if (!std::ranges::binary_search(run.ineffective_events, position++)) faults.push_back(fault);
  }
  return faults;
}

std::vector<Goal> TrialRunner::goals_met(const RunResult& run) const {
  if (base_.observed) return std::vector<Goal>(meets(run, std::nullopt) ? 1 : 0);
  std::vector<Goal> goals;
  for (const CheckKind check : all_of<CheckKind>()) {
    if (meets(run, check)) goals.emplace_back(check);
  }
  return goals;
}

bool TrialRunner::meets(const RunResult& run, Goal goal) const {
  return goal ? run.judgement.violates(*goal) : misses_of(base_.observed.value(), run.judgement).empty();
}

}  // namespace scalerace::explore
