#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.h"

namespace scalerace::cli {

// Returns the command that the arguments name, having given it its options; or null, having printed the
// help or the version. Throws InputError.
Command* parse(const std::vector<std::unique_ptr<Command>>& commands, std::vector<std::string> arguments);

}  // namespace scalerace::cli
