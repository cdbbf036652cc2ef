#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"

namespace scalerace {

// Why a violation could happen: the step of its chain without which the controllers would have been right.
struct RootCause {
  enum class Kind : uint8_t {
    kLostReply,
    kMarkRemoved,
    kLateDeletion,
    kThrottled,
    kRestart,
    kTerminatingNodes,
    kRefusedDecrease,
  };

  Kind kind{};
  Time at{};
  logs::Source source;
  std::string sentence;
};
constexpr auto enum_names(RootCause::Kind) {
  return std::array{"lost-reply", "mark-removed",      "late-deletion",   "throttled",
                    "restart",    "terminating-nodes", "refused-decrease"};
}

// Empty where the violation's own message says all that the logs show.
std::vector<RootCause> root_causes(const Violation& violation, const Timeline& timeline);

}  // namespace scalerace
