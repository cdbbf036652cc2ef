#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explore/trial.h"

namespace scalerace::explore {

// What findings are grouped by: the goal, and the causes without any of which the run would not meet it.
struct Shape {
  Goal goal;
  std::vector<std::string> causes;  // sorted, each once

  auto operator<=>(const Shape&) const = default;
};

Shape shape_of(Goal goal, const std::vector<Event>& faults);

// One run, shrunk, as a scenario.
struct Example {
  Shape shape;  // shrinking may have spared a cause
  uint64_t seed = 1;
  std::vector<std::string> faults;     // the added events, as in the file
  std::optional<Violation> violation;  // a harm, or a run that fits `observed`, may have none
  std::string harm;                    // in a sentence, with both policies' figures
  std::string scenario;                // YAML
};

// The runs of one shape.
struct Finding {
  int runs = 0;
  // Of the run that stands for them: the first of those that needed the fewest faults.
  int run = 0;  // from 0
  size_t faults_needed = 0;
  Trial trial;  // which shards do not carry
  std::optional<Example> example;
};

struct FaultCounts {
  int runs = 0;       // that had such a fault
  int effective = 0;  // in which it had an effect
};

struct KindTried {
  bool possible = false;                      // the scenario has something for it to affect
  std::map<std::string, FaultCounts> labels;  // see label_of
};

// Runs that are no finding, because the baseline does as badly.
struct SetApart {
  int runs = 0;
  int by_chance = 0;  // of those: it does so only on other seeds
};

// How near a run came to testing the controllers against a fault, from least to most.
enum class Depth { kNoFault, kNoEffect, kNoTimeToAct, kTested };
constexpr auto enum_names(Depth) {
  return std::array{"no-fault", "touched-nothing", "no-time-to-act", "tested"};
}

// Its size depends on the scenario alone, not on the number of runs.
struct ExploreResult {
  ScenarioSummary scenario;
  std::string policy;
  bool candidate = false;  // --candidate named it
  std::string baseline;    // empty if there is none
  uint64_t seed = 1;
  bool match = false;
  int runs = 0;
  int clusters = 0;  // that were generated; 0 for a scenario
  int hits = 0;      // runs that met any goal, and were not set apart
  std::map<Goal, SetApart> set_apart;
  std::map<EventKind, KindTried> tried;
  std::map<Shape, Finding> shapes;
  std::optional<Depth> depth;           // the greatest of any run
  Duration time_to_act{};               // that the controllers need after a fault
  int unasked_runs = 0;                 // in which an `exec:` policy was asked nothing
  std::vector<CheckKind> out_of_reach;  // checks that wait for longer than a run lasts

  bool tested() const { return depth.value_or(Depth::kTested) == Depth::kTested; }
  bool program_unasked() const { return runs > 0 && unasked_runs == runs; }

  // What a file calls the policy: a file can name only built-in ones, and calls any other `candidate`.
  std::string policy_in_files() const;

  void absorb(const ExploreResult& other);

  // The shape that a run of this one is counted under: the simplest that was found among those whose
  // causes it includes, unless that has none at all.
  const Shape& root_of(const Shape& shape) const;

  // One for each root, each with its example, by check and then the simplest first.
  std::vector<Finding> findings() const;
};

// Throws InputError if no run tested a fault, so that finding nothing proves nothing.
void require_tested(const ExploreResult& result);

// What the case in a finding's file expects.
struct Guard {
  std::string policy;
  bool fails_until_fixed = false;  // otherwise it expects what was found
};

// Runs a trial that meets the goal once more, for its causes, and writes it as a scenario with a case.
Example make_example(const TrialRunner& runner, const Trial& trial, Goal goal, const Guard& guard);

}  // namespace scalerace::explore
