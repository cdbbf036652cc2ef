#include "scenarios/run/single.h"

#include <algorithm>
#include <ranges>

#include "scenarios/checks/narration.h"

namespace scalerace {
namespace {

// Keeps the first key steps of a run. Like records that follow closely on one another make one step.
class KeySteps : public Observer {
 public:
  void on_record(const Record& record) override {
    if (!whole_ || weight_of(record) != Weight::kKeyStep) return;
    for (std::vector<Record>& step : std::views::reverse(steps_)) {
      if (record.at - step.front().at > kFoldWithin) break;
      if (!alike(step.front(), record)) continue;
      step.push_back(record);
      return;
    }
    whole_ = steps_.size() < kMostSteps;
    if (whole_) steps_.push_back({record});
  }

  void tell(const Names& names, SingleResult& result) const {
    for (const std::vector<Record>& step : steps_)
      result.timeline.push_back({step.front(), narrate(step, names)});
    result.timeline_is_whole = whole_;
  }

 private:
  static constexpr Duration kFoldWithin = 10s;
  static constexpr size_t kMostSteps = 100;

  std::vector<std::vector<Record>> steps_;
  bool whole_ = true;
};

}  // namespace

SingleResult run_single(const Subject& subject, const NamedPolicy& policy, uint64_t seed,
                        const std::vector<Observer*>& observers) {
  KeySteps steps;
  RunOptions options{.seed = seed, .observers = observers};
  options.observers.push_back(&steps);
  SingleResult result{.scenario = subject.summary(), .run = subject.run(policy, options)};
  steps.tell(subject.simulation().names(), result);
  const Scenario& scenario = subject.scenario();
  if (scenario.observed) result.tolerance = scenario.observed->tolerance;
  for (const int event : result.run.untouched_events) {
    result.scenario.warnings.push_back("the fault " + describe_event(scenario, event) + " touched nothing");
  }
  return result;
}

Tally tally_seeds(const Subject& subject, const NamedPolicy& policy, Seeds seeds,
                  const Execution& execution) {
  Tally tally;
  for_each_run(
      static_cast<size_t>(seeds.count), execution,
      [&](size_t number) { return subject.run(policy, {.seed = seeds.at(number), .with_causes = false}); },
      [&](size_t, const RunResult& run) { tally.add(run); });
  return tally;
}

}  // namespace scalerace
