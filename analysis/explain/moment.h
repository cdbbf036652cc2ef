#pragma once

#include "scenarios/format/scenario.h"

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

}  // namespace scalerace::explain
