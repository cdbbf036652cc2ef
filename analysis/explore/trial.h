#pragma once

#include <optional>
#include <vector>

#include "analysis/explore/goal.h"
#include "running/subject.h"

namespace scalerace::explore {

// One run of a search.
struct Trial {
  uint64_t seed = 1;          // which sets the controllers' phases and every delay
  std::vector<Event> faults;  // added to the scenario's events
};

// The policy that is searched, and the one that it is judged against.
struct Contenders {
  NamedPolicy policy;
  std::optional<NamedPolicy> baseline{};
};

// Runs one scenario under one policy, with faults added. It may be used from several threads.
class TrialRunner {
 public:
  // With `match` the only goal is to fit `observed`; without, each check is one. A match takes the scenario's
  // own faults of the `doubted` kinds for guesses, which a run has only if its trial does.
  TrialRunner(const Subject& subject, Contenders contenders, bool match,
              const std::vector<EventKind>& doubted = {});

  // Makes every run go on, without new faults, until the checks' timers have run out.
  void run_on();
  // The same search of a simpler scenario.
  TrialRunner with_base(Scenario base) const;

  const Scenario& base() const { return base_; }
  Time end_of_faults() const { return end_of_faults_; }
  const std::vector<Event>& guesses() const { return guesses_; }  // in order of time
  const ScenarioSummary& summary() const { return summary_; }
  const NamedPolicy& policy() const { return contenders_.policy; }
  const std::optional<NamedPolicy>& baseline() const { return contenders_.baseline; }
  // Two loops of each scaling controller, and the start of a node.
  Duration time_to_act() const { return time_to_act_; }

  Scenario scenario_of(const Trial& trial) const;
  RunResult run(const Trial& trial, std::vector<Observer*> observers = {}) const;  // without causes
  RunResult run(const Simulation& simulation, const NamedPolicy& policy, const RunOptions& options) const;
  // Without causes, and by default on the scenario's seed.
  Judgement judge(const Simulation& simulation, const NamedPolicy& policy,
                  std::optional<uint64_t> seed = {}) const;

  // The added faults that had an effect in the trial's run.
  std::vector<Event> effective_faults(const Trial& trial, const RunResult& run) const;
  // The checks that the run violates, or its fit.
  std::vector<Goal> goals_met(const Judgement& run) const;

  // Whether the policy's run of the scenario meets the goal, and the baseline's on the same seed does not.
  bool shows(const Simulation& simulation, Goal goal, const Judgement& run) const;
  // For a run that shows the goal: whether other seeds tell that the baseline was only lucky.
  bool is_chance(const Simulation& simulation, Goal goal, const Judgement& run) const;

 private:
  Scenario base_;
  Time end_of_faults_;
  std::vector<Event> guesses_;
  ScenarioSummary summary_;
  Contenders contenders_;
  Duration time_to_act_;
};

}  // namespace scalerace::explore
