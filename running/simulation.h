#pragma once

#include <string>
#include <vector>

#include "checks/judgement.h"
#include "models/all/models.h"
#include "models/objects/catalog.h"
#include "models/objects/names.h"
#include "policies/registry.h"
#include "scenarios/format/scenario.h"

namespace scalerace {

struct RunOptions {
  uint64_t seed = 1;
  bool with_causes = true;           // without them a run is quicker, and violations have no chain
  std::vector<Observer*> observers;  // besides the checks
  bool skip_nothing = false;         // recompute what cannot have changed; the digest must be the same
};

// One finished run.
struct RunResult {
  std::string policy;
  uint64_t seed = 0;
  int64_t events = 0;  // that the event queue handled
  uint64_t digest = 0;
  Judgement judgement;
  std::vector<int> ineffective_events;  // faults that had no effect, by position in the scenario's events
  bool program_unasked = false;         // an `exec:` policy was asked nothing

  // Each workload's name and its count of pods without a node, in the scenario's order.
  std::vector<std::pair<std::string, const StepSeries*>> pending_pods() const;
};

// A scenario, ready to be run any number of times, from any number of threads.
class Simulation {
 public:
  explicit Simulation(Scenario scenario);

  const Scenario& scenario() const { return scenario_; }
  const Catalog& catalog() const { return catalog_; }
  const Names& names() const { return names_; }

  RunResult run(const NamedPolicy& policy, const RunOptions& options) const;

 private:
  Scenario scenario_;
  Catalog catalog_;
  Models models_;
  Names names_;
};

}  // namespace scalerace
