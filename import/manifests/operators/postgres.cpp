// CloudNativePG's Cluster, which owns its pods directly.

#include "import/manifests/operators/operators.h"

namespace scalerace::manifests {
namespace {

constexpr std::string_view kPostgresLabel = "cnpg.io/cluster";

void place_postgres(const Value& spec, OperatorsPods& pods) {
  const Value& affinity = spec["affinity"];
  pods.place_as(only(spec, {"topologySpreadConstraints", "priorityClassName", "schedulerName"}));
  pods.place_as(only(affinity, {"nodeSelector", "tolerations"}));
  Value rules = only(affinity, {"nodeAffinity"});
  put(rules, "podAffinity", affinity["additionalPodAffinity"]);
  put(rules, "podAntiAffinity", affinity["additionalPodAntiAffinity"]);
  put(pods.pod_spec(), "affinity", rules);
  if (lower_case(affinity["enablePodAntiAffinity"].text()) == "false") return;
  pods.keep_apart(affinity["podAntiAffinityType"].text() == "required", affinity["topologyKey"],
                  kPostgresLabel);
}

// A pod's other claims are in the zone of its first, which has the pod's name.
void add_postgres_claim(const ObjectId& id, const char* name, const Value& storage, OperatorsPods& pods) {
  Value claim = only(storage["pvcTemplate"], {"storageClassName", "accessModes"});
  put(claim, "storageClassName", storage["storageClass"]);
  pods.add_claim(name, claim, id.name + "-");
}

// The primary may go only after a switchover, for which there must be a replica. The replicas go one at a
// time.
const char* postgres_budget_field(int instances) {
  return instances <= 1 ? "minAvailable" : "maxUnavailable";
}

}  // namespace

void add_postgres(Workloads& workloads, Reading& reading) {
  for (const auto& [id, object] : reading.inventory.all("Cluster")) {
    const Value& spec = object["spec"];
    OperatorsPods pods(object, spec["instances"]);
    pods.add_metadata(spec["inheritedMetadata"]);
    pods.label(kPostgresLabel, id.name);
    pods.label("cnpg.io/podRole", "instance");
    pods.label("app.kubernetes.io/name", "postgresql");
    pods.label("app.kubernetes.io/instance", id.name);
    pods.label("app.kubernetes.io/component", "database");
    pods.label("app.kubernetes.io/managed-by", "cloudnative-pg");
    place_postgres(spec, pods);
    pods.add_container("postgres", spec["resources"]);
    pods.add_empty_dir();
    add_postgres_claim(id, "pgdata", spec["storage"], pods);
    if (spec["walStorage"].is_map()) add_postgres_claim(id, "pg-wal", spec["walStorage"], pods);
    const int instances = reading.needed.count_in(spec, "instances").value_or(1);
    if (lower_case(spec["enablePDB"].text()) != "false")
      pods.set_budget(id.name + "-primary", postgres_budget_field(instances), integer_at(1, object));
    pods.add_to(workloads, id, "CloudNativePG Cluster");
  }
}

bool take_postgres_budget(const ObjectId& id, const Value& budget, Workloads& workloads) {
  const std::optional<ObjectId> owner = controller_of(budget, id.name_space);
  if (!owner || budget["spec"]["selector"]["matchLabels"][kPostgresLabel].text() != owner->name) return false;
  const auto found = workloads.find(*owner);
  if (found == workloads.end()) return false;
  if (Workload& cluster = found->second; cluster.is_inferred) {
    cluster.operators_budget =
        Value::map({{postgres_budget_field(cluster.live_replicas), integer_at(1, budget)}}).placed_at(budget);
  }
  return true;
}

}  // namespace scalerace::manifests
