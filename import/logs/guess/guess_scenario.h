#pragma once

#include <string>

#include "import/logs/history/history.h"

namespace scalerace {

// A scenario file that should do what the logs show, with a comment on everything that they do not give.
// Throws InputError if they show no group and no workload.
std::string guess_scenario(const logs::History& history);

}  // namespace scalerace
