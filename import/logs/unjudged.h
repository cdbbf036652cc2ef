#pragma once

#include <array>
#include <string>
#include <vector>

#include "import/logs/history/history.h"
#include "scenarios/format/scenario.h"

// What the given logs cannot show.
namespace scalerace {

// These need the pods, the load or the state of nodes, which no controller logs.
constexpr std::array kNeverInLogs{CheckKind::kFlapping, CheckKind::kStrandedNode, CheckKind::kPendingTooLong,
                                  CheckKind::kIdleNode};

// A controller's log that was not given, and the checks that need it.
struct MissingLog {
  std::string log;  // such as `the autoscaler's log`
  std::vector<CheckKind> checks;
};

// The cluster that the checks judge, with those turned off that these logs cannot show.
Scenario cluster_of(const logs::History& history);

// The controllers that must have been running, but whose logs were not given.
std::vector<MissingLog> missing_logs(const logs::Inventory& inventory);

// What else could hide a violation, as clauses for the headline: lines that were lost, and times at which one
// controller acted and the other's log is missing.
std::vector<std::string> blind_spots(const logs::History& history);

// Each check that is not judged and why, as sentences.
std::vector<std::string> unjudged_checks(const logs::Inventory& inventory, const Scenario& scenario);

}  // namespace scalerace
