#pragma once

#include "models/common/message_kind.h"
#include "models/hpa/settings.h"

namespace scalerace::logs {

// The log messages and events of the HPA.
inline MessageTable hpa_messages() {
  using enum MessageKind;
  static constexpr Message kMessages[] = {
      // An event's <name> is that of its object.
      {kRescaleFailed, "New size: <size>; reason:<>; error: <text>"},
      {kRescaled, "New size: <size>; reason:<text>"},
      {kRescaled, "Successful rescale of <name>, old size: <before>, new size: <size>, reason:<text>"},
      {kRescaled,
       "\"Successfully rescaled\" HPA=<name> currentReplicas=<before> desiredReplicas=<size> "
       "reason=<text>"},
      {kHpaBounds, "Min replicas: <min>"},
      {kHpaBounds, "Max replicas: <max>"},
  };
  return {hpa::kActor, kMessages};
}

}  // namespace scalerace::logs
