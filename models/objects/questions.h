#pragma once

#include <array>

#include "models/objects/events.h"
#include "scalerace/policy.h"

// The decisions as the models know them: the installed header, with names for its enums.
namespace scalerace {

constexpr auto enum_names(MachinePhase) {
  return std::array{"Terminating", "New", "Failed", "CrashLoopBackOff", "Unknown", "Pending", "Running"};
}

}  // namespace scalerace
