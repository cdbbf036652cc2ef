#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "scenarios/run/diff/allowances.h"
#include "scenarios/run/diff/changes.h"
#include "scenarios/run/parallel.h"
#include "scenarios/run/policy_choice.h"
#include "scenarios/run/subject.h"
#include "scenarios/run/tally.h"

namespace scalerace {

struct DiffSide {
  ScenarioSummary scenario;
  std::string policy;
  Tally tally;
};

// One scenario or probe, on both sides.
struct DiffTrial {
  Seeds seeds;
  DiffSide base;
  DiffSide head;
  std::vector<CheckKind> worse_checks;
  std::vector<Metric> worse_metrics;

  bool worse() const { return !worse_checks.empty() || !worse_metrics.empty(); }
};

struct DiffResult {
  bool probed = false;  // the trials are probes, not the user's scenarios
  std::vector<DiffTrial> trials;
  std::vector<SettingChange> changes;
  std::vector<std::string> allow_ignored;

  bool worse() const;
  // Settings changed, beyond those under `allowIgnored`, and no run depended on any.
  bool tested_nothing() const;
};

struct DiffRequest {
  std::vector<std::string> base;  // manifests
  std::vector<std::string> head;
  std::vector<std::string> scenarios;
  std::vector<Override> overrides;
  PolicyChoice policies;
  std::optional<Seeds> seeds;
  Allowances allowances{};
  // Given each probe's scenario for each side. It returns the file from which `run` can replay it.
  std::function<std::string(const Scenario& probe, const std::string& side)> save_probe;
};

// Empty if it was stopped: half a comparison proves nothing.
std::optional<DiffResult> diff(const DiffRequest& request, const Execution& execution);

}  // namespace scalerace
