// The Prometheus operator's Prometheus and Alertmanager.

#include "import/manifests/operators/operators.h"

namespace scalerace::manifests {
namespace {

constexpr std::string_view kShardLabel = "operator.prometheus.io/shard";

// An emptyDir goes before an ephemeral volume, and that before a claim. Without any it is an emptyDir.
void add_monitoring_storage(const std::string& name, const Value& storage, OperatorsPods& pods) {
  const Value& claim = storage["volumeClaimTemplate"];
  if (storage["emptyDir"].is_map() || storage["ephemeral"].is_map()) {
    pods.pod_spec().edit("volumes").push_back(storage.with("name", text_at(name, storage)));
  } else if (claim.is_map()) {
    const std::string& own_name = claim["metadata"]["name"].text();
    pods.add_claim(own_name.empty() ? name : own_name, claim["spec"]);
  } else {
    pods.pod_spec().edit("volumes").push_back(
        pods.yaml("{emptyDir: {}}").with("name", text_at(name, storage)));
  }
}

// `additionalLabelSelectors` narrows a constraint to the pods of this Prometheus, or of this shard.
void select_own_pods(OperatorsPods& pods) {
  constexpr std::string_view kName = "operator.prometheus.io/name";
  const Value of_resource = pods.selector({kName});
  const Value of_shard = pods.selector({kName, kShardLabel});
  for (Value& constraint : edit_items(pods.pod_spec(), "topologySpreadConstraints")) {
    const Value scope = constraint["additionalLabelSelectors"];
    if (scope.is_null()) continue;
    constraint.erase("additionalLabelSelectors");
    constraint.set("labelSelector", merge_patch(constraint["labelSelector"],
                                                scope.text() == "OnShard" ? of_shard : of_resource));
  }
}

OperatorsPods monitoring_pods(const ObjectId& id, const Value& object) {
  const Value& spec = object["spec"];
  const std::string program = lower_case(id.kind);
  OperatorsPods pods(object, spec["replicas"]);
  pods.add_metadata(spec["podMetadata"]);
  pods.label("app.kubernetes.io/name", program);
  pods.label("app.kubernetes.io/instance", id.name);
  pods.label("app.kubernetes.io/managed-by", "prometheus-operator");
  pods.label(program, id.name);
  pods.place_as(spec);
  for (const char* field : {"minReadySeconds", "podManagementPolicy"}) put(pods.spec(), field, spec[field]);
  const Value defaults = pods.yaml(id.kind == "Alertmanager" ? "{requests: {memory: 200Mi}}" : "{}");
  pods.add_container(program, merge_patch(defaults, first_given({spec["resources"], defaults})));
  if (!is_true(spec["listenLocal"])) pods.listen_on(id.kind == "Alertmanager" ? 9093 : 9090);
  pods.add_container("config-reloader",
                     pods.yaml("{requests: {cpu: 10m, memory: 50Mi}, limits: {cpu: 10m, memory: 50Mi}}"));
  if (spec["thanos"].is_map()) pods.add_container("thanos-sidecar", spec["thanos"]["resources"]);
  pods.patch_containers(spec);
  for (const Value& volume : spec["volumes"].items()) pods.pod_spec().edit("volumes").push_back(volume);
  add_monitoring_storage(fmt::format("{}-{}-db", program, id.name), spec["storage"], pods);
  return pods;
}

}  // namespace

void add_monitoring(Workloads& workloads, Reading& reading) {
  for (const auto& [id, object] : reading.inventory.all("Alertmanager")) {
    monitoring_pods(id, object)
        .add_to(workloads, {id.name_space, "alertmanager-" + id.name, "StatefulSet"}, id.kind);
  }
  for (const auto& [id, object] : reading.inventory.all("Prometheus")) {
    OperatorsPods common = monitoring_pods(id, object);
    common.label("operator.prometheus.io/name", id.name);
    const int shards = std::max(1, reading.needed.count_in(object["spec"], "shards").value_or(1));
    for (int shard = 0; shard < shards; ++shard) {
      OperatorsPods pods = common;
      pods.label(kShardLabel, std::to_string(shard));
      select_own_pods(pods);
      const std::string suffix = shard == 0 ? "" : fmt::format("-shard-{}", shard);
      pods.add_to(workloads, {id.name_space, "prometheus-" + id.name + suffix, "StatefulSet"}, id.kind);
    }
  }
}

}  // namespace scalerace::manifests
