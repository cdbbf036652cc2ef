#pragma once

#include <vector>

#include "scalerace/policy.h"

namespace scalerace {

// The whole of the program `scalerace`, whose --policy and --candidate then know `policies` too. Returns its
// exit code. It takes over the process's signals and standard streams, so call it once, from `main`.
// Throws std::invalid_argument if a policy's name is taken, or cannot be written in --policy.
int run_command_line(int argc, const char* const* argv, std::vector<NamedPolicy> policies = {});

}  // namespace scalerace
