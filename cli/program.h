#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "running/policy_choice.h"

namespace scalerace::cli {

// All that `scalerace ARGUMENTS` does. It reports every error, and throws none.
Exit run_program(const std::vector<std::string>& arguments, const std::vector<NamedPolicy>& added = {});

}  // namespace scalerace::cli
