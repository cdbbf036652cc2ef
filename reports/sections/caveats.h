#pragma once

#include <string>
#include <vector>

#include "reports/document/document.h"
#include "scenarios/checks/judgement.h"

// What stands beside a verdict that would promise too much alone.
namespace scalerace::reports {

constexpr const char* kNothingToViolate = "Nothing could be violated: there is no node group and no HPA";

constexpr const char* kObservedIsNoGoal =
    "`observed` records what the real system did, incident and all, so a policy that cures the incident "
    "departs from it.";

// Such as `web (2 pods)`, for each workload with pods that have no node when the run ends.
std::vector<std::string> pending_at_end(const Judgement& judgement, Time end);

// Names them, if there are any. `which_run` is empty, or such as ` of seed 3 under naive`.
void add_pending_at_end(Document& document, const std::vector<std::string>& workloads,
                        const std::string& which_run = "");

}  // namespace scalerace::reports
