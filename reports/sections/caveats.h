#pragma once

#include <string>
#include <vector>

#include "reports/document/document.h"
#include "running/subject.h"

// What stands beside a verdict that would promise too much alone.
namespace scalerace::reports {

constexpr const char* kNothingToViolate = "Nothing could be violated: there is no node group and no HPA";

constexpr const char* kObservedIsNoGoal =
    "`observed` records what the real system did, incident and all, so a policy that cures the incident "
    "departs from it.";

std::string list_of_checks(const std::vector<CheckKind>& checks);

// What a pass does not cover, such as `, but the check flapping is switched off`. Empty if there is nothing.
std::string verdict_limits(const ScenarioSummary& scenario, bool program_unasked);

// The verdict that nothing is wrong, with its limits.
void add_clean_verdict(Document& document, const std::string& text, const ScenarioSummary& scenario,
                       bool program_unasked);

// Such as `web (2 pods)`, for each workload with pods that have no node when the run ends.
std::vector<std::string> pending_at_end(const Judgement& judgement, Time end);

// Names them, if there are any. `which_run` is empty, or such as ` of seed 3 under naive`.
void add_pending_at_end(Document& document, const std::vector<std::string>& workloads,
                        const std::string& which_run = "");

}  // namespace scalerace::reports
