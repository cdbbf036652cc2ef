#pragma once

#include <string>
#include <vector>

#include "analysis/test_cases.h"

namespace scalerace::reports {

// Why a case failed, a sentence each. Empty if it did not.
std::vector<std::string> failure_reasons(const CaseOutcome& outcome);

// The command that repeats the seed that those reasons tell of.
std::vector<std::string> replay_of(const CaseOutcome& outcome);

// If the case failed by holding another policy to `observed`: the command that tests it as a cure.
std::vector<std::string> cure_test_of(const CaseOutcome& outcome);

// Such as `redis (3 of 10 seeds)`, for each workload with a pod that has no node when a run ends.
std::vector<std::string> pending_at_end(const CaseOutcome& outcome);

// For each case, its scenario's name, or its file if another file has a scenario of that name.
std::vector<std::string> scenario_labels(const TestResult& result);

// What the cases rest on. Of several files, each warning names its own, and the assumptions are left out.
ScenarioSummary basis_of(const TestResult& result);

std::string junit(const TestResult& result);

}  // namespace scalerace::reports
