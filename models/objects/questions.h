#pragma once

#include <array>

#include "models/objects/events.h"
#include "scalerace/policy.h"

// The decisions as the models know them: the installed header, with names for its enums.
namespace scalerace {

constexpr auto enum_names(MachinePhase) {
  return std::array{"Terminating", "New", "Failed", "CrashLoopBackOff", "Unknown", "Pending", "Running"};
}
constexpr auto enum_names(ScaleDownReason) { return std::array{"unneeded", "unregistered", "create-error"}; }
constexpr auto enum_names(WriteOutcome) { return std::array{"ok", "conflict", "unknown"}; }

}  // namespace scalerace
