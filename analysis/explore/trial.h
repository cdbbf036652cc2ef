#pragma once

#include <optional>
#include <vector>

#include "running/subject.h"

namespace scalerace::explore {

// One run of a search.
struct Trial {
  uint64_t seed = 1;          // which sets the controllers' phases and every delay
  std::vector<Event> faults;  // added to the scenario's events
};

// What a search looks for: a violation of this check or, if empty, a fit to `observed`.
using Goal = std::optional<CheckKind>;

// Runs one scenario under one policy, with faults added. It may be used from several threads.
class TrialRunner {
 public:
  // With `match` the only goal is to fit `observed`; without, each check is one. A match takes the scenario's
  // own faults of the `doubted` kinds for guesses, which a run has only if its trial does.
  TrialRunner(const Subject& subject, NamedPolicy policy, bool match,
              const std::vector<EventKind>& doubted = {});

  const Scenario& base() const { return base_; }
  const std::vector<Event>& guesses() const { return guesses_; }  // in order of time
  const ScenarioSummary& summary() const { return summary_; }
  const NamedPolicy& policy() const { return policy_; }
  // Two loops of each scaling controller, and the start of a node.
  Duration time_to_act() const { return time_to_act_; }

  Scenario scenario_of(const Trial& trial) const;
  RunResult run(const Trial& trial, std::vector<Observer*> observers = {}) const;  // without causes
  RunResult run(Scenario scenario, const RunOptions& options) const;

  // The added faults that had an effect in the trial's run.
  std::vector<Event> effective_faults(const Trial& trial, const RunResult& run) const;
  std::vector<Goal> goals_met(const RunResult& run) const;
  bool meets(const RunResult& run, Goal goal) const;

 private:
  Scenario base_;
  std::vector<Event> guesses_;
  ScenarioSummary summary_;
  NamedPolicy policy_;
  Duration time_to_act_;
};

}  // namespace scalerace::explore
