#pragma once

#include <functional>

#include "analysis/explore/trial.h"
#include "running/parallel.h"

namespace scalerace::explore {

// Whether a scenario, or a run with these faults, still shows what was found.
using Shows = std::function<bool(const Scenario&)>;
using ShowsWith = std::function<bool(const std::vector<Event>&)>;

struct SimplifyOptions {
  std::optional<size_t> own_events{};    // if given, every event after so many must have an effect
  const Execution* execution = nullptr;  // after its stop, nothing shows the goal any more
};

// What `shrink` makes of a finding, given a test of its goal.
Scenario simplify(const TrialRunner& runner, Goal goal, const std::function<Scenario(const Shows&)>& shrink,
                  SimplifyOptions options = {});

// Drops faults until none can be spared.
std::vector<Event> fewest_faults(std::vector<Event> faults, const ShowsWith& shows);

// The same, and makes each as narrow, short and round as it can be. `resources` are those that a fault on
// all of them may be narrowed to.
std::vector<Event> shrink_faults(std::vector<Event> faults, const std::vector<Resource>& resources,
                                 const ShowsWith& shows);

// Ties each fault to the first write that lowers or raises a target, where that still shows the goal. Such a
// fault hits the same write under other settings and seeds.
std::vector<Event> tie_faults(std::vector<Event> faults, const ShowsWith& shows);

// Drops every group, workload, event and field that can be spared, and lowers the counts. Providers and
// releases stay. With `shorten`, the run also ends as early as it can.
Scenario shrink_cluster(Scenario scenario, bool shorten, const Shows& shows);

}  // namespace scalerace::explore
