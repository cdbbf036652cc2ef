#pragma once

#include <algorithm>
#include <string>

#include "models/autoscaler/settings.h"

namespace scalerace::autoscaler {

// Upstream: TaintConfig.IsStartupTaint.
inline bool is_startup_taint(const Flags& flags, const std::string& key) {
  const auto starts = [&](std::string_view prefix) { return key.starts_with(prefix); };
  return std::ranges::count(flags.startup_taints, key) + std::ranges::count(flags.ignore_taints, key) > 0 ||
         starts("startup-taint.cluster-autoscaler.kubernetes.io/") ||
         starts("ignore-taint.cluster-autoscaler.kubernetes.io/") ||
         std::ranges::any_of(flags.startup_taint_prefixes, starts);
}

// Upstream: TaintConfig.IsStatusTaint.
inline bool is_status_taint(const Flags& flags, const std::string& key) {
  return std::ranges::count(flags.status_taints, key) > 0 ||
         key.starts_with("status-taint.cluster-autoscaler.kubernetes.io/");
}

}  // namespace scalerace::autoscaler
