#pragma once

#include <string>

#include "models/objects/reasons.h"

namespace scalerace::reports {

// Where a report's steps come from.
enum class StepsOf { kRun, kLogs };

// An actor as people read it. What JSON calls `operator` is no person: in a run it is the scenario's events
// and faults, and in logs a writer that no line names.
inline std::string who(Actor actor, StepsOf steps = StepsOf::kRun) {
  if (actor != actors::kOperator) return std::string(name_of(actor));
  return steps == StepsOf::kRun ? "scenario" : "unknown";
}

}  // namespace scalerace::reports
