// Argo Rollouts. A Rollout owns ReplicaSets, as a Deployment does.

#include "import/manifests/operators/operators.h"

namespace scalerace::manifests {
namespace {

constexpr int kScaleDownDelaySeconds = 30;

// The spec with the rolling update that comes nearest to its strategy.
Value with_rolling_update(const ObjectId& id, Value spec, Reading& reading) {
  const Value strategy = spec["strategy"];
  const Value& canary = strategy["canary"];
  const bool is_blue_green = strategy["blueGreen"].is_map();
  const Value& chosen = is_blue_green ? strategy["blueGreen"] : canary;
  Value limits = only(canary, {"maxSurge", "maxUnavailable"});
  // With a router for the traffic, the stable set keeps its size until the canary has all of it.
  if (is_blue_green || (canary["trafficRouting"].is_map() && !is_true(canary["dynamicStableScale"]))) {
    limits = Value::map({{"maxSurge", text_at("100%", chosen)}, {"maxUnavailable", integer_at(0, chosen)}});
    const int64_t delay =
        reading.needed.count_in(chosen, "scaleDownDelaySeconds").value_or(kScaleDownDelaySeconds);
    spec.set("minReadySeconds",
             integer_at(delay + reading.needed.count_in(spec, "minReadySeconds").value_or(0), chosen));
    reading.notes.assumptions.add_about(
        id.name, "a rollout runs two full sets, and is promoted as soon as the new pods are Ready.");
  }
  if (const Value& apart = chosen["antiAffinity"]; !is_blank(apart)) {
    reading.notes.ignore(fmt::format("workloads.{}.antiAffinity", id.name),
                         "a rollout's new pods may share a node with its old ones", apart);
  }
  if (const Value& steps = canary["steps"]; !is_blank(steps)) {
    reading.notes.ignore(fmt::format("workloads.{}.steps", id.name),
                         "a canary rolls out like a Deployment, without pauses", steps);
  }
  return spec.with("strategy", Value::map({{"rollingUpdate", limits}}).placed_at(strategy));
}

}  // namespace

void add_rollouts(Workloads& workloads, Reading& reading) {
  for (const auto& [id, object] : reading.inventory.all("Rollout")) {
    const Value spec = reading.needed.section_in(object, "spec");
    Value pod = spec["template"];
    if (const Value& reference = spec["workloadRef"]; reference.is_map()) {
      const ObjectId source{id.name_space, reference["name"].text(), reference["kind"].text()};
      pod = reading.inventory.find(source)["spec"]["template"];
      if (pod.is_null()) {
        reading.notes.ignore("Rollout/" + id.name,
                             fmt::format("its pods' template is in {} {}, which is not given", source.kind,
                                         backticked(source.name)),
                             reference);
        continue;
      }
      if (workloads.contains(source)) workloads.at(source).lends_its_template = true;
    }
    if (!spec.is_map() && !object["spec"].is_null()) continue;  // a placeholder, which is reported
    workloads[id] = {.object = object.with("spec", with_rolling_update(id, spec, reading)), .pod = pod};
  }
}

}  // namespace scalerace::manifests
