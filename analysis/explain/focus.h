#pragma once

#include <string>

#include "analysis/explain/explanation.h"
#include "analysis/explain/moment.h"

namespace scalerace::explain {

// A duration or seconds; with the scenario's `start`, also an RFC 3339 time or a time of day in UTC.
Time read_time(const std::string& text, const Scenario& scenario);

// Nodes and pods get their names as they are made, so this may take a run of its own.
Focus resolve(const Question& question, const Subject& subject, const NamedPolicy& policy, uint64_t seed);

}  // namespace scalerace::explain
