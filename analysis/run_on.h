#pragma once

#include "scenarios/format/scenario.h"

namespace scalerace {

// How much longer a scenario must run for every check's timer to run out, if that starts at the very end.
Duration time_to_settle(const Scenario& scenario);

}  // namespace scalerace
