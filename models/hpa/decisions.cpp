#include "models/hpa/decisions.h"

#include <fmt/format.h>

#include "input/words.h"
#include "trace/narration.h"

namespace scalerace::hpa {
namespace {

// {0} is what the metrics recommend, and {1} what the HPA decided.
const char* hpa_rule_words(HpaRule rule) {
  switch (rule) {
    case HpaRule::kMetrics: return "";
    case HpaRule::kTolerated: return ", which is within the tolerance";
    case HpaRule::kMetricsFailed: return "it could not get its metrics";
    case HpaRule::kScaledToZero: return "it does not scale a workload that has zero replicas";
    case HpaRule::kAboveMax: return "the count was above maxReplicas";
    case HpaRule::kBelowMin: return "the count was below minReplicas";
    case HpaRule::kStabilized: return "; that asks for {}, but the stabilization window holds it back";
    case HpaRule::kRateLimited: return "; that asks for {}, but the scaling rate is limited";
    case HpaRule::kMinReplicas: return "; that asks for {}, which is below minReplicas";
    case HpaRule::kMaxReplicas: return "; that asks for {}, which is above maxReplicas";
    case HpaRule::kZeroBecomesOne:
      return "; it computed {} replicas and applied a floor of {} instead of minReplicas";
    case HpaRule::kPolicy: return "; the policy recommended {}";
    case HpaRule::kForbiddenWindow: return "; that asks for {}, but the last rescale is too recent";
  }
  return "";
}

}  // namespace

std::string describe(const HpaSynced& sync, const Narration& told) {
  const std::string decision = sync.desired == sync.current
                                   ? fmt::format("kept {} at {}", told.name(sync.workload), sync.current)
                                   : fmt::format("decided to take {} from {} to {}", told.name(sync.workload),
                                                 sync.current, sync.desired);
  return decision + ": " + narrate_reason(sync);
}

Weight weigh(const HpaSynced& r, const Record&) {
  return detail_if(r.desired != r.current || !is_any(r.rule, HpaRule::kMetrics, HpaRule::kTolerated));
}

Traits traits(const HpaSynced& sync) {
  return {.believed = {.replicas = sync.current},
          .state = static_cast<int>(sync.rule),
          .recommended_replicas = read_metrics(sync) ? std::optional(sync.recommended) : std::nullopt,
          .desired_replicas = sync.desired,
          .reason = [](const Record& record) { return narrate_reason(*record.as<HpaSynced>()); }};
}

std::string narrate_reason(const HpaSynced& sync) {
  std::string rule = fmt::format(fmt::runtime(hpa_rule_words(sync.rule)), sync.recommended, sync.desired);
  if (!read_metrics(sync)) return rule;
  const std::string set_aside =
      nonzero_counts({{sync.unready, "unready"}, {sync.missing, "without metrics"}});
  return fmt::format(
      "the metric is at {}% of its target{}{}", sync.ratio,
      set_aside.empty() ? "" : fmt::format(" ({} counted{})", count_of(sync.counted, "pod"), set_aside),
      rule);
}

}  // namespace scalerace::hpa
