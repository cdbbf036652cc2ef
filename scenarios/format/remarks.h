#pragma once

#include "scenarios/format/scenario.h"
#include "scenarios/format/value.h"

namespace scalerace {

// Adds the defaults that matter to `assumptions`, and to `warnings` what is allowed but hardly meant. The
// document is the one that the scenario was read from, and tells what was left out.
void add_remarks(Scenario& scenario, const Value& document);

}  // namespace scalerace
