#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenarios/import/load.h"

// What a command requires of the files that it is given.
namespace scalerace::cli {

// Throws unless the request names a scenario or a manifest.
const LoadRequest& require_input(const LoadRequest& load);

// Throws if an output would replace one of the inputs.
void protect_inputs(const std::vector<std::string>& inputs,
                    const std::vector<std::optional<std::string>>& outputs);
void protect_inputs(const LoadRequest& load, const std::vector<std::optional<std::string>>& outputs);

// A request for each of the scenarios; without any, `load` itself, which must then name a manifest.
std::vector<LoadRequest> each_scenario(const LoadRequest& load, const std::vector<std::string>& scenarios);

}  // namespace scalerace::cli
