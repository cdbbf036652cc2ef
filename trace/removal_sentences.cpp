#include <fmt/format.h>

#include <utility>
#include <vector>

#include "input/words.h"
#include "trace/narration.h"

namespace scalerace::record {
namespace {

const char* failure_words(Outcome outcome) {
  switch (outcome) {
    case Outcome::kOk: return "";
    case Outcome::kAtMinimum: return "the group is at its minimum";
    case Outcome::kAboveMaximum: return "the group would be above its maximum";
    case Outcome::kRollingUpdate: return "the group is in a rolling update";
    case Outcome::kWouldDeleteNodes: return "the provider answered that this would delete existing nodes";
    case Outcome::kRejected: return "the provider rejected the new size";
    case Outcome::kApiError: return "an API request failed";
    case Outcome::kPodsAppeared: return "new pods had arrived";
    case Outcome::kEvictionFailed: return "a pod could not be evicted in time";
  }
  return "";
}

const char* removal_reason_words(SizeReason reason) {
  switch (reason) {
    case SizeReason::kUnneeded: return " (unneeded)";
    case SizeReason::kUnregistered: return " (never registered)";
    case SizeReason::kCreateError: return " (failed to launch)";
    case SizeReason::kSizeRepair: return " (requested nodes never appeared)";
    case SizeReason::kScaleUpTimedOut: return " (the scale-up timed out)";
    default: return "";
  }
}

}  // namespace

std::string describe(const ScaleDownStarted& start, const Narration& told) {
  const char* nodes = told.one_or_many("node", "nodes");
  if (start.pods == 0) return fmt::format("chose to remove the empty {} {}", nodes, told.machines());
  return fmt::format("chose to drain {} {} of {}", nodes, told.machines(), count_of(told.pods(), "pod"));
}

std::string describe(const ScaleDownEnded& end, const Narration& told) {
  if (end.outcome == Outcome::kOk) return "considered the scale-down of " + told.machines() + " done";
  return fmt::format("gave up the scale-down of {}: {}", told.machines(), failure_words(end.outcome));
}

std::string describe(const RemovalRequested& removal, const Narration& told) {
  int nameless = 0;
  for (const Record& each : told.records) nameless += each.as<RemovalRequested>()->nameless;
  const char* reason = removal_reason_words(removal.reason);
  if (removal.machines.empty()) {
    const bool decreases = is_any(removal.reason, SizeReason::kSizeRepair, SizeReason::kScaleUpTimedOut);
    return fmt::format("{} to shrink group {} by {}{}", decreases ? "called DecreaseTargetSize" : "asked",
                       told.name(removal.group), nameless, reason);
  }
  return fmt::format("asked to delete {}{}{}", told.machines(),
                     nameless > 0 ? ", with " + count_of(nameless, "placeholder") : "", reason);
}

std::string describe(const RemovalEnded& end, const Narration& told) {
  if (end.outcome == Outcome::kOk)
    return fmt::format("saw its call to shrink group {} succeed", told.name(end.group));
  return fmt::format("saw its call to shrink group {} fail: {}", told.name(end.group),
                     failure_words(end.outcome));
}

}  // namespace scalerace::record
