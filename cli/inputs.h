#pragma once

#include <string>
#include <vector>

#include "scenarios/import/load.h"

// What a command requires of the files that it is given.
namespace scalerace::cli {

// Throws unless the request names a scenario or a manifest.
const LoadRequest& require_input(const LoadRequest& load);

enum class OutputKind { kPage, kTrace, kJunit, kGuess, kFinding, kProbe };

// Throws if the output would replace a file that was read. An earlier output of its kind may be replaced,
// since that may lie in a folder of inputs.
void protect_input(const std::string& output, OutputKind kind);

// A request for each of the scenarios; without any, `load` itself, which must then name a manifest.
std::vector<LoadRequest> each_scenario(const LoadRequest& load, const std::vector<std::string>& scenarios);

}  // namespace scalerace::cli
