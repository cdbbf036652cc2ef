#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/sweep.h"

namespace scalerace {

// Why a setting cannot be chosen.
struct Unmet {
  std::string rule;    // a --require as typed, or one of the default rules
  std::string figure;  // the name of what breaks it
  std::optional<Metric> metric;
  double value = 0;
};

// Where a point stands among the others. `cost` and `waiting` are medians over the seeds.
struct Standing {
  size_t point = 0;
  double cost = 0;
  double waiting = 0;
  std::vector<Unmet> unmet;
  bool sound = true;    // it breaks none of the default rules
  bool pareto = false;  // it is sound, and no other sound point is better on one figure and no worse on both
};

struct Ranking {
  Metric cost = Metric::kNodeHours;  // kCost unless all nodes are of one size and have no price
  Metric waiting = Metric::kPendingPodSeconds;
  std::vector<Standing> standings;  // of the points that were run to the end, in the grid's order
  std::optional<size_t> cheapest;   // of the standings with nothing unmet, by position
};

// Besides the requirements, a setting must violate no check, and have no more overload and no more pods that
// never get a node than the scenario as written. A requirement on violations or overload replaces that rule.
Ranking rank(const SweepResult& result);

}  // namespace scalerace
