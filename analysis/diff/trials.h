#pragma once

#include <set>

#include "analysis/diff/allowances.h"
#include "analysis/diff/sides.h"
#include "running/parallel.h"
#include "running/policy_choice.h"
#include "running/subject.h"
#include "running/tally.h"

namespace scalerace {

struct DiffSide {
  ScenarioSummary scenario;
  std::string policy;
  Tally tally{};
};

// The totals of one scenario or drill, on both sides.
struct DiffTrial {
  Seeds seeds;
  DiffSide base;
  DiffSide head;
  std::vector<CheckKind> worse_checks{};
  std::vector<MetricKey> worse_metrics{};
  std::vector<size_t> changes{};  // that cause the first of those, by position; empty if that is not known
  std::set<std::string> saturated{};  // in a drill of the base, these wait to its end

  bool worse() const { return !worse_checks.empty() || !worse_metrics.empty(); }
};

// Runs one of the user's scenarios on both sides. Empty if it was stopped.
std::optional<DiffTrial> compare_scenario(const ScenarioSides& sides,
                                          const std::vector<SettingChange>& changes,
                                          const NamedPolicy& policy, Seeds seeds,
                                          const Allowances& allowances, const Execution& execution);

// Whether a metric that `--allow` sets a limit for is beyond it.
bool exceeds_allowance(const DiffTrial& trial, const MetricKey& key, const Allowances& allowances);

}  // namespace scalerace
