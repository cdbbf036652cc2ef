#include "models/hpa/normalizer.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace scalerace::hpa {
namespace {

// calculateScaleUpLimit.
int scale_up_limit(int current) { return std::max(2 * current, 4); }

}  // namespace

// recordInitialRecommendation.
void Normalizer::begin_sync(Time now, int current) {
  if (recommendations_.empty()) recommendations_.add(now, current, kNever);
}

Desired Normalizer::normalize(const HpaSpec& spec, Time now, int current, Desired recommendation,
                              Time last_scale) {
  ensure(current == 0 || (spec.min_replicas <= current && current <= spec.max_replicas),
         "an HPA reads metrics only within its bounds, or at 0");
  if (release_.forbidden_windows)
    return with_forbidden_windows(spec, current, recommendation, now - last_scale);
  Desired desired = spec.behavior && release_.behavior ? with_behavior(spec, now, current, recommendation)
                                                       : without_behavior(spec, now, current, recommendation);
  // The minimum may have been raised while the workload was at 0.
  if (current == 0) desired.set(std::max(desired.replicas, spec.min_replicas), HpaRule::kMinReplicas);
  return desired;
}

// storeScaleEvent.
void Normalizer::scaled(const HpaSpec& spec, Time now, int change) {
  if (!spec.behavior) return;
  if (change > 0) ups_.add(now, change, spec.behavior->scale_up);
  if (change < 0) downs_.add(now, -change, spec.behavior->scale_down);
}

void Normalizer::raise_to_minimum(const HpaSpec& spec, int current, Desired& desired) const {
  if (desired.replicas >= spec.min_replicas) return;
  const int stock = desired.replicas == 0 && release_.zero_becomes_one ? 1 : spec.min_replicas;
  const HpaBoundsQuestion question{workload_, desired.replicas, current, spec.min_replicas,
                                   spec.max_replicas};
  const int bounded = policy_.bound_replicas(question).value_or(stock);
  desired.set(bounded, bounded < spec.min_replicas ? HpaRule::kZeroBecomesOne : HpaRule::kMinReplicas);
}

// The limits in reconcileAutoscaler, and shouldScale, before 1.12.
// Only the first limit that matches applies.
Desired Normalizer::with_forbidden_windows(const HpaSpec& spec, int current, Desired desired,
                                           Duration since_scale) const {
  const bool too_fast = desired.replicas > scale_up_limit(current);
  if (too_fast) desired.set(scale_up_limit(current), HpaRule::kRateLimited);
  if (!too_fast || !release_.rate_limit_beats_max) {
    raise_to_minimum(spec, current, desired);
    desired.set(std::min(desired.replicas, spec.max_replicas), HpaRule::kMaxReplicas);
  }
  const Duration window = desired.replicas > current ? flags_.upscale_delay : flags_.downscale_delay;
  if (since_scale <= window) desired.set(current, HpaRule::kForbiddenWindow);
  return desired;
}

// normalizeDesiredReplicas: stabilizeRecommendation, then convertDesiredReplicasWithRules.
// The window's highest recommendation may exceed the current count, so an old peak can still raise it.
Desired Normalizer::without_behavior(const HpaSpec& spec, Time now, int current, Desired desired) {
  recommendations_.add(now, desired.replicas, flags_.downscale_stabilization);
  desired.set(recommendations_.highest(now, flags_.downscale_stabilization), HpaRule::kStabilized);
  desired.set(std::min(desired.replicas, spec.max_replicas), HpaRule::kMaxReplicas);
  desired.set(std::min(desired.replicas, scale_up_limit(current)), HpaRule::kRateLimited);
  raise_to_minimum(spec, current, desired);
  return desired;
}

// normalizeDesiredReplicasWithBehaviors: stabilizeRecommendationWithBehaviors, then
// convertDesiredReplicasWithBehaviorRate.
Desired Normalizer::with_behavior(const HpaSpec& spec, Time now, int current, Desired desired) {
  const auto window_of = [](const ScalingRules& rules, Duration otherwise) -> Duration {
    return rules.stabilization_window_seconds ? std::chrono::seconds(*rules.stabilization_window_seconds)
                                              : otherwise;
  };
  const Duration up_window = window_of(spec.behavior->scale_up, 0s);
  const Duration down_window = window_of(spec.behavior->scale_down, flags_.downscale_stabilization);
  recommendations_.add(now, desired.replicas, std::max(up_window, down_window));
  const int lowest = recommendations_.lowest(now, up_window);
  const int highest = recommendations_.highest(now, down_window);
  ensure(lowest <= desired.replicas && desired.replicas <= highest,
         "both windows hold the newest recommendation");
  const int one_way = desired.replicas >= current ? lowest : highest;
  desired.set(release_.stabilizes_one_way ? one_way : std::clamp(current, lowest, highest),
              HpaRule::kStabilized);

  if (desired.replicas > current) {
    const int limit = std::max(current, policy_limit(spec.behavior->scale_up, true, now, current));
    desired.set(std::min(desired.replicas, spec.max_replicas), HpaRule::kMaxReplicas);
    desired.set(std::min(desired.replicas, limit), HpaRule::kRateLimited);
  } else if (desired.replicas < current) {
    const int limit = std::min(current, policy_limit(spec.behavior->scale_down, false, now, current));
    raise_to_minimum(spec, current, desired);
    desired.set(std::max(desired.replicas, limit), HpaRule::kRateLimited);
  }
  return desired;
}

// calculateScaleUpLimitWithScalingRules and calculateScaleDownLimitWithBehaviors.
// Each policy counts from the replicas at the start of its period, as far as this HPA changed them.
int Normalizer::policy_limit(const ScalingRules& rules, bool up, Time now, int current) const {
  if (rules.select_policy == SelectPolicy::kDisabled) return current;
  const bool takes_highest = up == (rules.select_policy == SelectPolicy::kMax);
  double chosen = takes_highest ? INT_MIN : INT_MAX;
  for (const ScalingPolicy& policy : rules.policies) {
    const std::chrono::seconds period(policy.period_seconds);
    const int added = up || release_.base_undoes_both_directions ? ups_.sum(now, period) : 0;
    const int removed = !up || release_.base_undoes_both_directions ? downs_.sum(now, period) : 0;
    const double base = current - added + removed;
    double limit = up ? base + policy.value : base - policy.value;
    if (policy.type == ScalingPolicyType::kPercent) {
      const double share = static_cast<double>(policy.value) / 100;
      limit = up ? std::ceil(base * (1 + share)) : std::trunc(base * (1 - share));
    }
    chosen = takes_highest ? std::max(chosen, limit) : std::min(chosen, limit);
  }
  return static_cast<int>(std::clamp<double>(chosen, INT_MIN, INT_MAX));
}

}  // namespace scalerace::hpa
