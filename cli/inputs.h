#pragma once

#include <string>
#include <vector>

#include "import/load.h"

// What a command requires of the files that it is given.
namespace scalerace::cli {

// Throws unless the request names a scenario or a manifest.
const LoadRequest& require_input(const LoadRequest& load);

// A request for each of the scenarios; without any, `load` itself, which must then name a manifest.
std::vector<LoadRequest> each_scenario(const LoadRequest& load, const std::vector<std::string>& scenarios);

}  // namespace scalerace::cli
