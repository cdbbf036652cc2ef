#include "models/hpa/explainer.h"

#include <fmt/format.h>

#include <utility>

#include "input/words.h"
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

class HpaSettings {
 public:
  HpaSettings(const Query& query, const HpaSpec& spec, const HpaSynced& sync)
      : query_(query), spec_(spec), sync_(sync), up_(sync.recommended > sync.desired) {}

  SettingValues deciding() const {
    switch (sync_.rule) {
      case HpaRule::kMetrics: return {targets()};
      case HpaRule::kTolerated: return {targets(), flag("horizontal-pod-autoscaler-tolerance")};
      case HpaRule::kAboveMax:
      case HpaRule::kMaxReplicas: return {field("maxReplicas", std::to_string(spec_.max_replicas))};
      case HpaRule::kBelowMin:
      case HpaRule::kZeroBecomesOne:
      case HpaRule::kMinReplicas: return {field("minReplicas", std::to_string(spec_.min_replicas))};
      case HpaRule::kStabilized: return {window()};
      case HpaRule::kRateLimited:
        if (!spec_.behavior)
          return {field("behavior", "none, so a sync at most doubles the count, or makes it 4")};
        return {field(rules_name() + ".policies", describe_policies(rules()))};
      case HpaRule::kForbiddenWindow:
        return {flag(up_ ? "horizontal-pod-autoscaler-upscale-delay"
                         : "horizontal-pod-autoscaler-downscale-delay")};
      default: return {};
    }
  }

 private:
  SettingValue flag(std::string_view name) const {
    Flags flags = query_.spec.settings.get<Settings>().flags;
    return values_of(declare(flags), query_.spec.settings.get<Settings>().version, {name}).front();
  }
  SettingValue field(const std::string& name, std::string value) const {
    return query_.workload_field(sync_.workload, "hpa." + name, std::move(value));
  }
  const ScalingRules& rules() const { return up_ ? spec_.behavior->scale_up : spec_.behavior->scale_down; }
  std::string rules_name() const { return up_ ? "behavior.scaleUp" : "behavior.scaleDown"; }

  SettingValue targets() const {
    std::vector<std::string> each;
    each.reserve(spec_.metrics.size());
    for (const MetricSpec& metric : spec_.metrics) each.push_back(describe_target(metric));
    return field("metrics", list_of(each));
  }

  SettingValue window() const {
    if (!spec_.behavior || !rules().stabilization_window_seconds) {
      return flag("horizontal-pod-autoscaler-downscale-stabilization");
    }
    return field(rules_name() + ".stabilizationWindowSeconds",
                 std::to_string(*rules().stabilization_window_seconds));
  }

  const Query& query_;
  const HpaSpec& spec_;
  const HpaSynced& sync_;
  bool up_;  // the metrics ask for more than it allows
};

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
    answer.reasons.push_back(
        query.reason(*last, name_of(sync.rule), HpaSettings(query, *spec, sync).deciding()));
    return answer;
  }
};

}  // namespace

std::unique_ptr<Explainer> make_explainer(const Model& model, const Query& query) {
  return std::make_unique<HpaExplainer>(model, query);
}

}  // namespace scalerace::hpa
