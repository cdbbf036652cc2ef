#include "models/hpa/replica_calculator.h"

#include <algorithm>
#include <cmath>

namespace scalerace::hpa {
namespace {

using Wide = __int128_t;

int rounded_up(double replicas) { return static_cast<int>(std::min(std::ceil(replicas), 1e9)); }

// GetResourceUtilizationRatio and GetMetricUsageRatio.
// Utilisation is floored to a whole per cent, and an average to a whole thousandth, before the division.
double ratio_over(const MetricSpec& metric, Wide usage, int pods, int64_t request) {
  if (metric.target == TargetType::kUtilization) {
    const Wide percent = usage * 100 / (Wide{request} * pods);
    return static_cast<double>(percent) / metric.utilization;
  }
  const Wide average = usage / pods;
  return static_cast<double>(average) / static_cast<double>(metric.value.milli);
}

}  // namespace

// tolerancesForHpa. It multiplies, as Quantity.AsApproximateFloat64 does.
Tolerances tolerances_for(const HpaSpec& spec, const Flags& flags, const Release& release) {
  if (!spec.behavior || !release.own_tolerance) return {flags.tolerance, flags.tolerance};
  const auto of = [&](const ScalingRules& rules) {
    return rules.tolerance ? static_cast<double>(rules.tolerance->milli) * 1e-3 : flags.tolerance;
  };
  return {of(spec.behavior->scale_down), of(spec.behavior->scale_up)};
}

// Tolerances.isWithin.
// In doubles, |1 − 1.1| is just above 0.1.
bool ReplicaCalculator::tolerated(double ratio) const {
  if (release_.tolerance_by_bounds)
    return 1.0 - tolerances_.scale_down <= ratio && ratio <= 1.0 + tolerances_.scale_up;
  return std::abs(1.0 - ratio) <= tolerances_.scale_up;
}

// GetResourceReplicas and calcPlainMetricReplicas.
std::optional<Proposal> ReplicaCalculator::from_pods(const MetricSpec& metric, const Sample& sample,
                                                     const PodGroups& pods, int64_t request,
                                                     int current) const {
  const bool by_request = metric.target == TargetType::kUtilization;
  if (pods.counted() == 0 || (by_request && request == 0)) return std::nullopt;
  Wide usage = Wide{sample.ready} * pods.counted_ready + Wide{sample.unready} * pods.counted_unready;
  const double ratio = ratio_over(metric, usage, pods.counted(), request);
  const Proposal unchanged{current, ratio, true, pods};
  if (pods.missing == 0 && (pods.unready == 0 || ratio <= 1.0)) {
    return tolerated(ratio) ? unchanged : Proposal{rounded_up(ratio * pods.counted()), ratio, false, pods};
  }

  // Pods without a usable sample are assumed to use the value that makes the change smallest.
  int size = pods.counted();
  if (ratio > 1.0) {
    size += pods.missing + pods.unready;
  } else if (ratio < 1.0) {
    const int percent = release_.missing_pods_use_target ? std::max(100, metric.utilization) : 100;
    usage += (by_request ? Wide{request} * percent / 100 : Wide{metric.value.milli}) * pods.missing;
    size += pods.missing;
  }
  const double adjusted = ratio_over(metric, usage, size, request);
  if (tolerated(adjusted) || (ratio < 1.0 && adjusted > 1.0) || (ratio > 1.0 && adjusted < 1.0))
    return unchanged;
  const int replicas = rounded_up(adjusted * size);
  const bool wrong_way = (adjusted < 1.0 && replicas > current) || (adjusted > 1.0 && replicas < current);
  return wrong_way && release_.checks_direction ? unchanged : Proposal{replicas, ratio, false, pods};
}

// getUsageRatioReplicaCount for a Value; GetExternalPerPodMetricReplicas and
// GetObjectPerPodMetricReplicas for an AverageValue.
std::optional<Proposal> ReplicaCalculator::from_value(const MetricSpec& metric, int64_t value, int current,
                                                      int status_replicas,
                                                      std::optional<int> ready_pods) const {
  const auto usage = static_cast<double>(value);
  const auto target = static_cast<double>(metric.value.milli);
  if (metric.target == TargetType::kValue) {
    const double ratio = usage / target;
    if (current == 0) return Proposal{rounded_up(ratio), ratio};
    if (tolerated(ratio)) return Proposal{current, ratio, true};
    if (!ready_pods) return std::nullopt;
    return Proposal{rounded_up(ratio * *ready_pods), ratio};
  }
  const double ratio = usage / (target * std::max(1, status_replicas));
  return status_replicas > 0 && tolerated(ratio) ? Proposal{status_replicas, ratio, true}
                                                 : Proposal{rounded_up(usage / target), ratio};
}

}  // namespace scalerace::hpa
