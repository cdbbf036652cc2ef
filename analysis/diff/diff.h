#pragma once

#include "analysis/diff/drills.h"

namespace scalerace {

struct DiffResult {
  std::vector<SettingChange> changes;
  DrillComparison drills;
  std::vector<DiffTrial> scenarios;         // the user's own
  std::vector<MetricKey> workload_metrics;  // that --allow names
  std::vector<std::string> allow_ignored;
  std::vector<std::string> new_warnings;  // that the head has and the base lacks

  // The user's scenarios, or else the drills.
  const std::vector<DiffTrial>& trials() const { return scenarios.empty() ? drills.trials : scenarios; }
  bool worse() const;
  // The changes that could matter, that no run had, and that `allowIgnored` does not list.
  std::vector<const SettingChange*> unjudged() const;
  // The value of --set that accepts them.
  std::string accept_unjudged_setting() const;
};

struct DiffRequest {
  std::vector<std::string> base;  // manifests
  std::vector<std::string> head;
  std::string plan;  // a Terraform plan that both have: the base is what there is before it
  std::vector<std::string> scenarios;
  bool without_drills = false;
  std::vector<Override> overrides;
  PolicyChoice policies;
  DrillRules rules{};  // their seeds and allowances hold for the scenarios too
};

// Empty if it was stopped: half a comparison proves nothing.
std::optional<DiffResult> diff(const DiffRequest& request, const Execution& execution);

}  // namespace scalerace
