// Argo Rollouts. A Rollout owns ReplicaSets, as a Deployment does.

#include "import/manifests/operators/operators.h"

namespace scalerace::manifests {
namespace {

constexpr int kScaleDownDelaySeconds = 30;

// The spec with the rolling update that comes nearest to its strategy.
Value with_rolling_update(const ObjectId& id, Value spec, Reading& reading) {
  const Value strategy = spec["strategy"];
  Value limits = only(strategy["canary"], {"maxSurge", "maxUnavailable"});
  if (const Value& blue_green = strategy["blueGreen"]; blue_green.is_map()) {
    limits = Value::map(
        {{"maxSurge", text_at("100%", blue_green)}, {"maxUnavailable", integer_at(0, blue_green)}});
    const int64_t delay =
        reading.needed.count_in(blue_green, "scaleDownDelaySeconds").value_or(kScaleDownDelaySeconds);
    spec.set("minReadySeconds",
             integer_at(delay + reading.needed.count_in(spec, "minReadySeconds").value_or(0), blue_green));
    reading.notes.assumptions.add_about(
        id.name,
        "a blue-green rollout runs two full sets, and is promoted as soon as the new pods are Ready.");
  } else if (const Value& steps = strategy["canary"]["steps"]; !is_blank(steps)) {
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
