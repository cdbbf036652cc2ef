#pragma once

#include <string>

#include "analysis/explain/explanation.h"

namespace scalerace::explain {

// A stretch of time that is asked about as one. Both ends belong to it.
struct Moment {
  Time first{};
  Time last{};

  bool holds(Time time) const { return first <= time && time <= last; }
};

// Reports round their times. This is all that they print as `time`, or `time` alone if it is finer than they
// are.
Moment moment_of(Time time, const Scenario& scenario);

// A duration or seconds; with the scenario's `start`, also an RFC 3339 time or a time of day in UTC.
Time read_time(const std::string& text, const Scenario& scenario);

// Nodes and pods get their names as they are made, so this may take a run of its own.
Focus resolve(const Question& question, const Subject& subject, const NamedPolicy& policy, uint64_t seed);

}  // namespace scalerace::explain
