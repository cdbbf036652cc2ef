#pragma once

#include <functional>

#include "analysis/explore/trial.h"

namespace scalerace::explore {

// Whether a run with these faults still shows what was found.
using Shows = std::function<bool(const std::vector<Event>&)>;

// Drops faults until none can be spared.
std::vector<Event> fewest_faults(std::vector<Event> faults, const Shows& shows);

// The same, and makes each as narrow, short and round as it can be. `resources` are those that a fault on
// all of them may be narrowed to.
std::vector<Event> shrink_faults(std::vector<Event> faults, const std::vector<Resource>& resources,
                                 const Shows& shows);

}  // namespace scalerace::explore
