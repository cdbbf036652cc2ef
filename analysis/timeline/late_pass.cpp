#include "analysis/timeline/late_pass.h"

#include <algorithm>

#include "trace/narration.h"

namespace scalerace {
namespace {

// A write that is younger than this at the violation does not count as delayed.
constexpr Duration kLeastDelay = 2s;

// A provider's first pass after the violation that handles this write, if none before it had.
std::optional<Record> pass_that_handled(const Record& write, Time violated, const Timeline& timeline) {
  const auto* change = write.as<record::TargetChanged>();
  if (change == nullptr || violated - write.at < kLeastDelay) return std::nullopt;
  for (RecordId id = timeline.trace->first_from(violated + 1us); id.index() < timeline.trace->size();
       ++id.value) {
    const logs::LogStep step = timeline.step(id);
    const Record& record = step.record;
    const Duration late = step.is_note ? 0s : traits_of(record).late;
    if (late == 0s || group_of(record) != change->group) continue;
    return record.at - late <= write.at ? std::optional(record) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Violation with_late_pass(Violation violation, const Timeline& timeline) {
  for (const Narrated& cause : violation.causes) {
    const std::optional<Record> pass = pass_that_handled(cause.record, violation.at, timeline);
    if (!pass) continue;
    Narrated step{*pass, narrate(*pass, timeline.names)};
    step.record.causes = {cause.record.id};
    violation.causes.push_back(std::move(step));
    break;
  }
  return violation;
}

}  // namespace scalerace
