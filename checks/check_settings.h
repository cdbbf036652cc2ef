#pragma once

#include <array>

#include "sim/enum_names.h"
#include "sim/time.h"

namespace scalerace {

enum class CheckKind {
  kDoubleScaleDown,
  kWrongNodeRemoved,
  kOverprovisioning,
  kCooldownIgnored,
  kAutoscalerStuck,
  kBelowMinSize,
  kBelowMinReplicas,
  kFlapping,
  kStrandedNode,
  kPendingTooLong,
  kIdleNode,
};
constexpr auto enum_names(CheckKind) {
  return std::array{"double-scale-down", "wrong-node-removed", "overprovisioning",   "cooldown-ignored",
                    "autoscaler-stuck",  "below-min-size",     "below-min-replicas", "flapping",
                    "stranded-node",     "pending-too-long",   "idle-node"};
}

struct CheckSettings {
  std::array<bool, kEnumSize<CheckKind>> turned_off{};
  Duration stuck_after = 5min;
  int flapping_reversals = 4;
  Duration stranded_after = 20min;
  Duration pending_after = 30min;
  Duration idle_after = 10min;

  bool enabled(CheckKind check) const { return !turned_off.at(static_cast<size_t>(check)); }
};

}  // namespace scalerace
