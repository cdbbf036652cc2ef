#pragma once

#include <array>
#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "import/logs/history/inventory.h"

// What the given logs cannot show.
namespace scalerace {

// These need the pods, the load or the state of nodes, which no controller logs.
constexpr std::array kNeverInLogs{CheckKind::kFlapping, CheckKind::kStrandedNode, CheckKind::kPendingTooLong,
                                  CheckKind::kIdleNode};

// The controllers that must have been running, but whose logs were not given.
std::vector<MissingLog> missing_logs(const logs::Inventory& inventory);

// Each check that is not judged and why, as sentences.
std::vector<std::string> unjudged_checks(const logs::Inventory& inventory, const Scenario& scenario);

}  // namespace scalerace
