// An autoscaling/v2 spec, defaulted and validated as the API server does.
#include <fmt/core.h>

#include "input/fields/simple_bindings.h"
#include "input/limits.h"
#include "scenarios/format/fields/declarations.h"

namespace scalerace::fields {
namespace {

constexpr int kLongestWindowSeconds = 3600;
constexpr int kLongestPeriodSeconds = 1800;

Binding scaling_policy(ScalingPolicy& policy) {
  return map_of({
      {"type", choice(policy.type), "What `value` counts.", kRequired},
      {"value", integer(policy.value, 1), "The greatest change in a period.", kRequired},
      {"periodSeconds", integer(policy.period_seconds, 1, kLongestPeriodSeconds), "That period.", kRequired},
  });
}

Binding scaling_rules(ScalingRules& rules, std::string_view direction) {
  const auto check = [&rules](const Value& value, Reading&) {
    if (!rules.policies.empty()) return;
    throw InputError(value.where(), "`policies` must hold at least one policy",
                     "Leave it out for the default, or write `selectPolicy: Disabled`.");
  };
  return map_of({
      {"stabilizationWindowSeconds",
       optional_integer(rules.stabilization_window_seconds, 0, kLongestWindowSeconds),
       "The most cautious recommendation of this window holds. Without one, the controller's flag applies."},
      {"selectPolicy", choice(rules.select_policy), "Which of several policies holds."},
      {"policies", then(list(rules.policies, scaling_policy), check), "Limits on the rate of change."},
      {"tolerance",
       unmodelled(fmt::format("hpa.behavior.{}.tolerance", direction),
                  "an HPA's own tolerance is not modelled; the controller's flag applies", false),
       "The HPA's own tolerance."},
  });
}

Binding behavior(HpaBehavior& slot) {
  return map_of({{"scaleUp", scaling_rules(slot.scale_up, "scaleUp"), "How it may rise."},
                 {"scaleDown", scaling_rules(slot.scale_down, "scaleDown"), "How it may fall."}});
}

}  // namespace

Binding hpa_spec(HpaSpec& spec) {
  const auto check = [&spec](const Value& value, Reading&) {
    if (spec.min_replicas <= spec.max_replicas) return;
    throw InputError(
        value["maxReplicas"].where(),
        fmt::format("`maxReplicas` is {}, below `minReplicas`, {}", spec.max_replicas, spec.min_replicas),
        "Raise `maxReplicas`, or lower `minReplicas`.");
  };
  return then(
      map_of({
          {"minReplicas", integer(spec.min_replicas, 1, limits::kPods), "The fewest replicas."},
          {"maxReplicas", integer(spec.max_replicas, 1, limits::kPods), "The most replicas.", kRequired},
          {"metrics", hpa_metrics(spec.metrics), "What it scales by. The highest proposal wins."},
          {"behavior", optional(spec.behavior, behavior), "Rate limits and windows. `{}` differs from none."},
      }),
      check);
}

}  // namespace scalerace::fields
