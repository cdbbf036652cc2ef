#pragma once

#include <limits>

#include "analysis/prevent/incident.h"

namespace scalerace::prevent {

// How far a search goes.
struct Effort {
  int runs = 0;
  int64_t work = std::numeric_limits<int64_t>::max();  // see Incident::work_of
};

// Further faults for a run of the incident.
struct NewFaults {
  explore::Trial trial;
  // They replace the incident's faults of controllers, which can shield a remedy: a held MCM, for one, leaves
  // in place the mark that a retry looks for.
  bool in_place = false;
};

// Tries to refute one remedy, in steps of rising cost. A step does nothing once there is an objection.
class Challenge {
 public:
  // The incident must outlive it.
  Challenge(const Incident& incident, Remedy proposed, const PreventRequest& request);

  // Plays the incident's own events, on several seeds and timings.
  void replay();
  // Moves the incident's own faults to what the controllers do with the remedy. Without faults, it moves the
  // events.
  void aim_anew(int runs);
  // If the incident has API faults: fails the first write that lowers a target, then the first that raises
  // one. A search needs hundreds of runs to hit these.
  void fail_writes();
  // Goes on with a search, as `explore` makes it, for further faults of the same kinds, until that has had
  // this effort in all.
  void search(Effort effort, const Execution& execution);
  // Tries the faults that refuted another remedy, if its own search has faults too.
  void retry(const NewFaults& faults);
  void measure_cost();

  bool stands() const { return !remedy.objection; }
  const ScenarioSummary& summary() const { return variant_.value().subject.summary(); }

  Remedy remedy;
  int64_t work = 0;                     // of all its runs
  uint64_t digest = 0;                  // of its first replay
  bool helps = false;                   // that replay lacks one of the incident's violations
  std::optional<NewFaults> refutation;  // if the search found it

 private:
  const explore::TrialRunner& runner() const { return ground_.value().runner; }
  const explore::Ground& ground(bool in_place) const;
  Scenario scenario_of(const NewFaults& faults) const;
  RunResult run(const Scenario& scenario, std::vector<Observer*> observers = {});
  void object(Objection objection, const Scenario& scenario);
  void judge_replay(const Incident::Replay& before, const RunResult& after, const Scenario& scenario);
  void try_timing(const Scenario& scenario, const char* change);
  void search_family();
  void judge_finding(CheckKind check, const NewFaults& faults);
  bool happens_anyway(CheckKind check, const Scenario& remedied) const;

  const Incident* incident_;
  std::optional<Variant> variant_;  // these two are empty if the scenario refuses the remedy
  std::optional<explore::Ground> ground_;
  std::optional<explore::Ground> bare_ground_;  // without its faults of controllers, if it has any
  Effort searched_{0, 0};
};

}  // namespace scalerace::prevent
