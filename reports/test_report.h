#pragma once

#include <string>
#include <vector>

#include "scenarios/run/test_cases.h"

namespace scalerace::reports {

// Why a case failed, a sentence each. Empty if it did not.
std::vector<std::string> failure_reasons(const CaseOutcome& outcome);

// The command that repeats the seed that those reasons tell of.
std::vector<std::string> replay_of(const CaseOutcome& outcome);

// What the cases rest on. Of several files, each warning names its own, and the assumptions are left out.
ScenarioSummary basis_of(const TestResult& result);

std::string junit(const TestResult& result);

}  // namespace scalerace::reports
