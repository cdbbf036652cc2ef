#pragma once

#include "trace/facts.h"

// What the HPA saw and decided.
namespace scalerace::hpa {

enum class HpaRule : uint8_t {
  kMetrics,
  kTolerated,
  kMetricsFailed,
  kScaledToZero,
  kAboveMax,
  kBelowMin,  // the current count; no metric is read
  kStabilized,
  kRateLimited,
  kMinReplicas,
  kMaxReplicas,
  kZeroBecomesOne,
  kForbiddenWindow,
  kPolicy,
};
constexpr auto enum_names(HpaRule) {
  return std::array{"metrics",      "tolerated",    "metrics-failed",   "scaled-to-zero",
                    "above-max",    "below-min",    "stabilized",       "rate-limited",
                    "min-replicas", "max-replicas", "zero-becomes-one", "forbidden-window",
                    "policy"};
}

// One sync, where it differs from the one before or leads to a write.
struct HpaSynced {
  static constexpr std::string_view kName = "hpa-synced";
  static constexpr bool kRoutine = true;
  WorkloadId workload;
  int current = 0;
  int recommended = 0;  // from the metrics, or by the policy
  int desired = 0;
  HpaRule rule{};   // the last that changed the outcome
  int ratio = 0;    // the deciding metric against its target, in per cent
  int counted = 0;  // pods whose samples were used
  int unready = 0;
  int missing = 0;

  bool operator==(const HpaSynced&) const = default;
  void fields(auto&& f) const {
    f("workload", workload), f("current", current), f("recommended", recommended), f("desired", desired);
    f("rule", rule), f("ratio", ratio), f("counted", counted), f("unready", unready), f("missing", missing);
  }
};
std::string describe(const HpaSynced&, const Narration&);
Weight weigh(const HpaSynced&, const Record&);
Traits traits(const HpaSynced&);

// Whether the sync got as far as a count from its metrics.
constexpr bool read_metrics(const HpaSynced& sync) {
  return !is_any(sync.rule, HpaRule::kMetricsFailed, HpaRule::kScaledToZero, HpaRule::kAboveMax,
                 HpaRule::kBelowMin);
}

// Why an HPA decided as it did, such as `the metric is at 110% of its target`.
std::string narrate_reason(const HpaSynced& sync);

}  // namespace scalerace::hpa
