#pragma once

#include "analysis/explore/result.h"

namespace scalerace::explore {

// What a file calls the policy: `candidate` if it starts a program, which no file may.
std::string policy_in_files(const std::string& policy);

// Runs a trial that meets the goal once more, for its causes, and writes it as a scenario with a case.
Example make_example(const Bench& bench, const Trial& trial, Goal goal);

}  // namespace scalerace::explore
