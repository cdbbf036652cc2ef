#include <fmt/format.h>

#include <utility>

#include "input/words.h"
#include "models/common/explain/explainer.h"
#include "models/hpa/controller.h"
#include "models/hpa/decisions.h"
#include "models/hpa/settings.h"

namespace scalerace::hpa {
namespace {

using namespace explain;

std::string describe_target(const MetricSpec& metric) {
  const std::string name = metric.container.empty() ? metric.name : metric.name + " of " + metric.container;
  if (metric.target == TargetType::kUtilization)
    return fmt::format("{} at {}% of the request", name, metric.utilization);
  return fmt::format("{} at {}{}", name, to_string(metric.value),
                     metric.target == TargetType::kAverageValue ? " a pod" : "");
}

std::string describe_policies(const ScalingRules& rules) {
  if (rules.select_policy == SelectPolicy::kDisabled) return "Disabled";
  std::vector<std::string> each;
  each.reserve(rules.policies.size());
  for (const ScalingPolicy& policy : rules.policies) {
    each.push_back(fmt::format("{} {} per {}s", policy.value, name_of(policy.type), policy.period_seconds));
  }
  const std::string listed = list_of(each);
  return each.size() > 1 ? fmt::format("the {} of {}", name_of(rules.select_policy), listed) : listed;
}

std::string describe_targets(const HpaSpec& spec) {
  std::vector<std::string> each;
  for (const MetricSpec& metric : spec.metrics) each.push_back(describe_target(metric));
  return list_of(each);
}

SettingValues settings_behind(const Query& query, const HpaSpec& spec, const HpaSynced& sync) {
  Settings settings = query.spec.settings.get<Settings>();
  const auto flag = [&](std::string_view name) {
    return values_of(declare(settings.flags), settings.version, {name}).front();
  };
  const auto field = [&](const std::string& name, std::string value) {
    return query.workload_field(sync.workload, "hpa." + name, std::move(value));
  };
  // Whether the metrics ask for more than it allows.
  const bool up = sync.rule == HpaRule::kTolerated ? sync.ratio >= 100 : sync.recommended > sync.desired;
  const HpaBehavior behavior = spec.behavior.value_or(HpaBehavior{});
  const ScalingRules& rules = up ? behavior.scale_up : behavior.scale_down;
  const std::string path = up ? "behavior.scaleUp" : "behavior.scaleDown";
  switch (sync.rule) {
    case HpaRule::kMetrics: return {field("metrics", describe_targets(spec))};
    case HpaRule::kTolerated:
      if (!rules.tolerance || !release_of(settings.version).own_tolerance)
        return {field("metrics", describe_targets(spec)), flag("horizontal-pod-autoscaler-tolerance")};
      return {field("metrics", describe_targets(spec)),
              field(path + ".tolerance", to_string(*rules.tolerance))};
    case HpaRule::kAboveMax:
    case HpaRule::kMaxReplicas: return {field("maxReplicas", std::to_string(spec.max_replicas))};
    case HpaRule::kBelowMin:
    case HpaRule::kZeroBecomesOne:
    case HpaRule::kMinReplicas: return {field("minReplicas", std::to_string(spec.min_replicas))};
    case HpaRule::kStabilized:
      if (!spec.behavior || !rules.stabilization_window_seconds)
        return {flag("horizontal-pod-autoscaler-downscale-stabilization")};
      return {
          field(path + ".stabilizationWindowSeconds", std::to_string(*rules.stabilization_window_seconds))};
    case HpaRule::kRateLimited:
      if (!spec.behavior)
        return {field("behavior", "none, so a sync at most doubles the count, or makes it 4")};
      return {field(path + ".policies", describe_policies(rules))};
    case HpaRule::kForbiddenWindow:
      return {
          flag(up ? "horizontal-pod-autoscaler-upscale-delay" : "horizontal-pod-autoscaler-downscale-delay")};
    default: return {};
  }
}

class HpaExplainer final : public Explainer {
 public:
  using Explainer::Explainer;

  std::optional<Answer> explain_replicas(WorkloadId workload) const override {
    const std::optional<HpaSpec> spec = query.then.spec(workload).hpa;
    if (!spec) return std::nullopt;
    Answer answer{.subject = query.names.of(workload)};
    add_obstacles({}, answer.reasons);
    for (const ObservedFault& fault : query.state.faults().in_force()) {
      if (fault.event().workload == workload) answer.reasons.push_back(query.reason(fault));
    }
    const LastRecord* last = query.then.last<HpaSynced>({}, workload);
    if (last == nullptr) {
      answer.summary = fmt::format("the HPA of {} has not synced yet", answer.subject);
      return answer;
    }
    const auto& sync = last->as<HpaSynced>();
    answer.summary = fmt::format("the HPA wants {} of {}", count_of(sync.desired, "replica"), answer.subject);
    answer.reasons.push_back(query.reason(*last, name_of(sync.rule), settings_behind(query, *spec, sync)));
    return answer;
  }
};

}  // namespace

std::unique_ptr<Explainer> make_explainer(const Model& model, const Query& query) {
  return std::make_unique<HpaExplainer>(model, query);
}

}  // namespace scalerace::hpa
