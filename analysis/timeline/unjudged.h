#pragma once

#include <array>
#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "import/logs/history/census.h"

// What some logs cannot show.
namespace scalerace {

// These need the pods, the load or the state of nodes, which no controller logs.
constexpr std::array kNeverInLogs{CheckKind::kFlapping, CheckKind::kStrandedNode, CheckKind::kPendingTooLong,
                                  CheckKind::kIdleNode};

// The logs that are missing of the controllers that these logs show to be at work.
std::vector<MissingLog> missing_logs(const logs::Census& census);

// Each check that is not judged and why, as sentences.
std::vector<std::string> unjudged_checks(const logs::Census& census, const Scenario& scenario);

}  // namespace scalerace
