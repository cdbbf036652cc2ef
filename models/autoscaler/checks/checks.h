#pragma once

#include "checks/check.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"

// The checks that need the autoscaler's decisions, and what those decisions add to the other checks.
namespace scalerace::autoscaler {

// Each is in the file of its name.
std::unique_ptr<ScalerDecisions> decision_log(const CheckContext& context);
std::unique_ptr<Check> check_overprovisioning(CheckContext& context, const Settings& settings);
std::unique_ptr<Check> check_cooldown_ignored(CheckContext& context, const Settings& settings);
std::unique_ptr<Check> check_autoscaler_stuck(CheckContext& context);

}  // namespace scalerace::autoscaler
