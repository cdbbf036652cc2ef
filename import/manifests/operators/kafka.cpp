// Strimzi's Kafka and KafkaNodePool. The brokers and ZooKeeper belong to a StrimziPodSet.

#include "import/manifests/operators/operators.h"

namespace scalerace::manifests {
namespace {

constexpr std::string_view kStrimziLabel = "strimzi.io/cluster";

OperatorsPods strimzi_pods(const ObjectId& cluster, std::string_view component, const Value& part) {
  OperatorsPods pods(part, part["replicas"]);
  pods.add_metadata(part["template"]["pod"]["metadata"]);
  pods.label(kStrimziLabel, cluster.name);
  pods.label("strimzi.io/kind", "Kafka");
  pods.label("strimzi.io/name", fmt::format("{}-{}", cluster.name, component));
  pods.label("strimzi.io/component-type", component);
  pods.label("app.kubernetes.io/name", component);
  pods.label("app.kubernetes.io/instance", cluster.name);
  pods.label("app.kubernetes.io/part-of", "strimzi-" + cluster.name);
  pods.label("app.kubernetes.io/managed-by", "strimzi-cluster-operator");
  pods.place_as(part["template"]["pod"]);
  return pods;
}

void add_strimzi_volume(const Value& volume, OperatorsPods& pods) {
  if (volume["type"].text() == "ephemeral") pods.add_empty_dir();
  if (volume["type"].text() != "persistent-claim") return;
  Value claim = pods.yaml("{}");
  put(claim, "storageClassName", volume["class"]);
  pods.add_claim(volume["id"].is_null() ? "data" : "data-" + volume["id"].text(), claim);
}

OperatorsPods strimzi_servers(const ObjectId& cluster, std::string_view component, const Value& part,
                              const Value& budget) {
  OperatorsPods pods = strimzi_pods(cluster, component, part);
  pods.add_container(component, part["resources"]);
  add_strimzi_volume(part["storage"], pods);
  for (const Value& volume : part["storage"]["volumes"].items()) add_strimzi_volume(volume, pods);
  pods.set_budget(fmt::format("{}-{}", cluster.name, component), "maxUnavailable",
                  first_given({budget["maxUnavailable"], integer_at(1, part)}));
  return pods;
}

void add_strimzi_helpers(const ObjectId& id, const Value& spec, Workloads& workloads) {
  for (const char* field : {"entityOperator", "cruiseControl", "kafkaExporter"}) {
    const Value& part = spec[field];
    if (part.is_null()) continue;
    const std::string component = kebab_case(field);
    OperatorsPods pods = strimzi_pods(id, component, part);
    pods.spec().erase("podManagementPolicy");
    if (component != "entity-operator") pods.add_container(component, part["resources"]);
    for (const char* inner : {"topicOperator", "userOperator"}) {
      if (part[inner].is_map()) pods.add_container(kebab_case(inner), part[inner]["resources"]);
    }
    if (!is_blank(pods.pod_spec()["containers"]))
      pods.add_to(workloads, {id.name_space, id.name + "-" + component, "Deployment"}, id.kind);
  }
}

// Returns the clusters that have pools. A pool without `resources` or a `template.pod` has its Kafka's.
std::set<ObjectId> add_node_pools(Workloads& workloads, Reading& reading) {
  std::set<ObjectId> clusters;
  for (const auto& [id, pool] : reading.inventory.all("KafkaNodePool")) {
    const ObjectId cluster{id.name_space, pool["metadata"]["labels"][kStrimziLabel].text(), "Kafka"};
    if (cluster.name.empty()) {
      reading.notes.ignore("KafkaNodePool/" + id.name, "no label `strimzi.io/cluster` names its Kafka", pool);
      continue;
    }
    const Value kafka = reading.inventory.find(cluster)["spec"]["kafka"];
    Value part = pool["spec"].placed_at(pool);
    put(part, "resources", first_given({part["resources"], kafka["resources"]}));
    if (part["template"]["pod"].is_null()) put(part, "template", kafka["template"]);
    OperatorsPods pods = strimzi_servers(cluster, "kafka", part, kafka["template"]["podDisruptionBudget"]);
    pods.label("strimzi.io/pool-name", id.name);
    pods.label("strimzi.io/controller-name", cluster.name + "-" + id.name);
    for (const char* role : {"broker", "controller"}) {
      const bool has_it = std::ranges::count(part["roles"].items(), role, &Value::text) > 0;
      pods.label(fmt::format("strimzi.io/{}-role", role), has_it ? "true" : "false");
    }
    pods.add_to(workloads, {id.name_space, cluster.name + "-" + id.name, "StrimziPodSet"}, id.kind);
    clusters.insert(cluster);
  }
  return clusters;
}

}  // namespace

void add_kafka(Workloads& workloads, Reading& reading) {
  const std::set<ObjectId> with_pools = add_node_pools(workloads, reading);
  for (const auto& [id, object] : reading.inventory.all("Kafka")) {
    const Value& spec = object["spec"];
    for (const std::string component : {"kafka", "zookeeper"}) {
      const Value& part = spec[component];
      if (part["replicas"].is_null() || (component == "kafka" && with_pools.contains(id))) continue;
      strimzi_servers(id, component, part, part["template"]["podDisruptionBudget"])
          .add_to(workloads, {id.name_space, id.name + "-" + component, "StrimziPodSet"}, id.kind);
    }
    if (spec["kafka"]["replicas"].is_null() && !with_pools.contains(id))
      reading.notes.ignore("Kafka/" + id.name, "no KafkaNodePool is given, so it has no brokers", object);
    add_strimzi_helpers(id, spec, workloads);
  }
}

}  // namespace scalerace::manifests
