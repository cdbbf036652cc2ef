#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "analysis/explore/result.h"
#include "input/words.h"
#include "running/tally.h"
#include "scenarios/format/writer.h"

namespace scalerace::explore {
namespace {

// `test` fails a case with a fault that touches nothing, as one of the scenario's own now may.
Scenario without_ineffective_faults(const TrialRunner& runner, const Trial& trial, Goal goal) {
  Scenario scenario = runner.scenario_of(trial);
  Scenario lean = scenario;
  const std::vector<int> ineffective = runner.run(trial).ineffective_events;
  for (const int event : std::views::reverse(ineffective)) {
    if (event < std::ssize(runner.base().events)) lean.events.erase(lean.events.begin() + event);
  }
  return runner.meets(runner.run(lean, {.seed = trial.seed, .with_causes = false}), goal) ? lean : scenario;
}

Case guard_of(const Scenario& scenario, const Judgement& judgement, Goal goal) {
  Case guard{.name = goal ? "as found" : "fits what was observed", .policy = scenario.policy};
  for (const CheckKind check : all_of<CheckKind>()) {
    if (!judgement.violates(check)) continue;
    (goal.value_or(check) == check ? guard.expect.violations : guard.expect.allow).push_back(check);
  }
  for (const NamedSeries& series : judgement.series) {
    if (std::ranges::count(judgement.distances, series.name, &Distance::series) == 0) continue;
    guard.expect.final.emplace_back(
        series.name, Comparison{Relation::kEqual, static_cast<double>(series.steps.back().value)});
  }
  return guard;
}

}  // namespace

std::string policy_in_files(const std::string& policy) {
  return policy.find("exec:") == std::string::npos ? policy : "candidate";
}

Example make_example(const TrialRunner& runner, const Trial& trial, Goal goal) {
  Scenario scenario = without_ineffective_faults(runner, trial, goal);
  const Judgement judgement = runner.run(scenario, {.seed = trial.seed}).judgement;
  Example example{.shape = shape_of(goal, trial.faults), .seed = trial.seed};
  const auto violation = std::ranges::find_if(
      judgement.violations, [&](const Violation& one) { return goal.value_or(one.check) == one.check; });
  if (violation != judgement.violations.end()) example.violation = *violation;

  const std::vector<std::string>& causes = example.shape.causes;
  scenario.description = fmt::format("{} with {}.", goal ? name_of(*goal) : "Fits what was observed",
                                     causes.empty() ? "no added fault" : list_of(causes, causes.size()));
  scenario.policy = policy_in_files(runner.policy().name);
  scenario.cases = {guard_of(scenario, judgement, goal)};
  Value document = to_value(scenario, Detail::kCompact);
  document.erase("name");  // so that it goes by its file's
  document.set("seed", Value::integer(static_cast<int64_t>(trial.seed)));
  document.set("policy", Value::string(scenario.policy));

  Comments comments{{"seed", "The faults are timed to this seed, which sets the controllers' phases."}};
  if (goal) comments["cases"] = "Once a policy fixes it, add a case with that policy and no `expect`.";
  for (size_t event = scenario.events.size() - trial.faults.size(); event < scenario.events.size(); ++event) {
    if (example.faults.empty())
      comments[fmt::format("events.{}", event)] = "From here on, the faults that are needed to cause it.";
    example.faults.push_back(to_inline_yaml(document["events"].items()[event]));
  }
  example.scenario = to_yaml(document, comments);
  return example;
}

}  // namespace scalerace::explore
