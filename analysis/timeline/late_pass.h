#pragma once

#include "analysis/timeline/timeline.h"

namespace scalerace {

// Logs show that a provider was late only when it finally acts, which may be after the violation that its
// delay caused. This is the violation with that pass as its last step, if there is one.
Violation with_late_pass(Violation violation, const Timeline& timeline);

}  // namespace scalerace
