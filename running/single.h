#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "running/parallel.h"
#include "running/subject.h"
#include "running/tally.h"

namespace scalerace {

// The result of the command `run`.
struct SingleResult {
  ScenarioSummary scenario;
  RunResult run;
  std::vector<Narrated> timeline;  // the first key steps; like records are told as one
  bool timeline_is_whole = true;
  bool has_events_or_load = false;
  std::set<std::string>
      system_daemon_sets;             // their pods only come and go with the nodes, so text leaves them out
  std::optional<Duration> tolerance;  // of `observed`
  bool policy_replaced = false;       // `observed` was written for another policy
  // With --seeds, all of them. `run` is then the first that violates a check, or else the first.
  std::optional<Tally> tally;
};

// One run with its causes. The observers see the whole trace.
SingleResult run_single(const Subject& subject, const NamedPolicy& policy, uint64_t seed,
                        const std::vector<Observer*>& observers = {});

Tally tally_seeds(const Subject& subject, const NamedPolicy& policy, Seeds seeds, const Execution& execution);

}  // namespace scalerace
