#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/diff/allowances.h"
#include "analysis/diff/blocked_drains.h"
#include "analysis/diff/changes.h"
#include "running/parallel.h"
#include "running/policy_choice.h"
#include "running/subject.h"
#include "running/tally.h"

namespace scalerace {

struct DiffSide {
  ScenarioSummary scenario;
  std::string policy;
  Tally tally;
  BlockedTime blocked{};  // over all seeds
};

// One scenario or probe, on both sides.
struct DiffTrial {
  Seeds seeds;
  DiffSide base;
  DiffSide head;
  std::vector<CheckKind> worse_checks;
  std::vector<MetricKey> worse_metrics;
  // The workloads that wait through a probe's whole spike in the base, if that sets its pendingP99.
  std::set<std::string> saturated;

  bool worse() const { return !worse_checks.empty() || !worse_metrics.empty(); }
};

struct DiffResult {
  bool probed = false;  // the trials are probes, not the user's scenarios
  std::vector<DiffTrial> trials;
  std::vector<MetricKey> workload_metrics;  // that --allow names
  std::vector<SettingChange> changes;
  std::vector<std::string> allow_ignored;
  std::vector<std::string> new_warnings;  // that the head has and the base lacks

  bool worse() const;
  // Settings changed, beyond those under `allowIgnored`, and no run depended on any.
  bool tested_nothing() const;
  // The value of --set that accepts every change untested.
  std::string accept_untested_setting() const;
  // What keeps nodes from being drained in the head, and did not in the base.
  std::set<DrainBlock> new_drain_blocks() const;
};

struct DiffRequest {
  std::vector<std::string> base;  // manifests
  std::vector<std::string> head;
  std::string plan;  // a Terraform plan that both have: the base is what there is before it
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
