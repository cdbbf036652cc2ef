#include "import/manifests/operators/operators.h"

namespace scalerace::manifests {
namespace {

bool is_operators_kind(std::string_view kind, std::string_view group) {
  if (group == "monitoring.coreos.com") return is_one_of(kind, {"Prometheus", "Alertmanager"});
  if (group == "kafka.strimzi.io") return is_one_of(kind, {"Kafka", "KafkaNodePool"});
  return (group == "argoproj.io" && kind == "Rollout") ||
         (group == "postgresql.cnpg.io" && kind == "Cluster") ||
         (group == "elasticsearch.k8s.elastic.co" && kind == "Elasticsearch");
}

// Configuration and environments can be large or private.
Value without_settings(const Value& value) {
  Value kept = with_children(value, without_settings);
  for (const char* key :
       {"env", "envFrom", "config", "jvmOptions", "logging", "listeners", "authorization"}) {
    if (kept.find(key) != nullptr) kept.erase(key);
  }
  return kept;
}

}  // namespace

Value operators_object(const Value& object, std::string_view kind) {
  if (!is_operators_kind(kind, cut(object["apiVersion"].text(), '/').first)) return {};
  if (kind == "Rollout") return essentials_of(object, kind);
  Value spec = only(object["spec"], {"replicas",
                                     "roles",
                                     "hostNetwork",
                                     "listenLocal",
                                     "runtimeClassName",
                                     "shards",
                                     "instances",
                                     "nodeSets",
                                     "kafka",
                                     "zookeeper",
                                     "entityOperator",
                                     "cruiseControl",
                                     "kafkaExporter",
                                     "resources",
                                     "containers",
                                     "initContainers",
                                     "thanos",
                                     "storage",
                                     "walStorage",
                                     "volumes",
                                     "template",
                                     "podMetadata",
                                     "inheritedMetadata",
                                     "nodeSelector",
                                     "affinity",
                                     "tolerations",
                                     "topologySpreadConstraints",
                                     "priorityClassName",
                                     "schedulerName",
                                     "minReadySeconds",
                                     "podManagementPolicy",
                                     "enablePDB",
                                     "podDisruptionBudget"});
  put(spec, "nodeSets", with_children(spec["nodeSets"], with_elastic_roles));
  if (object["metadata"]["annotations"]["cnpg.io/hibernation"].text() == "on")
    spec.set("instances", integer_at(0, spec));
  Value kept = without_settings(spec);
  // An empty map turns the budget off, and turns these on.
  for (const char* key : {"podDisruptionBudget", "thanos", "cruiseControl", "kafkaExporter"}) {
    if (object["spec"][key].is_map() && is_blank(object["spec"][key])) kept.set(key, object["spec"][key]);
  }
  return essentials_of(only(object, {"apiVersion", "metadata", "status"}), kind).with("spec", kept);
}

void add_operators_workloads(Workloads& workloads, Reading& reading) {
  for (const auto add : {add_monitoring, add_rollouts, add_postgres, add_elasticsearch, add_kafka})
    add(workloads, reading);
}

OperatorsPods::OperatorsPods(const Value& source, const Value& replicas)
    : source_(source), spec_(yaml("{podManagementPolicy: Parallel, template: {metadata: {}, spec: {}}}")) {
  put(spec_, "replicas", replicas);
}

Value OperatorsPods::yaml(std::string_view text) const {
  return parse_embedded(text_at(text, source_), "spec");
}

void OperatorsPods::label(std::string_view key, std::string_view value) {
  spec_.edit("template").edit("metadata").edit("labels").set(key, text_at(value, source_));
}

void OperatorsPods::add_metadata(const Value& metadata) {
  for (const char* part : {"labels", "annotations"}) {
    for (const auto& [key, value] : metadata[part].members())
      spec_.edit("template").edit("metadata").edit(part).set(key, value);
  }
}

Value OperatorsPods::selector(std::initializer_list<std::string_view> own_labels) const {
  return yaml("{}").with("matchLabels", only(spec_["template"]["metadata"]["labels"], own_labels));
}

void OperatorsPods::place_as(const Value& rules) {
  for (const char* field :
       {"nodeSelector", "affinity", "tolerations", "topologySpreadConstraints", "priorityClassName",
        "schedulerName", "hostNetwork", "runtimeClassName", "nodeName", "schedulingGates", "resourceClaims"})
    put(pod_spec(), field, rules[field]);
}

void OperatorsPods::keep_apart(bool required, const Value& topology_key, std::string_view label) {
  const Value term = yaml("{}")
                         .with("topologyKey", first_given({topology_key, text_at(kHostnameLabel, source_)}))
                         .with("labelSelector", selector({label}));
  const char* list = required ? "requiredDuringSchedulingIgnoredDuringExecution"
                              : "preferredDuringSchedulingIgnoredDuringExecution";
  const Value added = required ? term : yaml("{weight: 100}").with("podAffinityTerm", term);
  Value terms = Value::list({added}).placed_at(source_);
  for (const Value& other : pod_spec()["affinity"]["podAntiAffinity"][list].items()) terms.push_back(other);
  const Value patch = yaml("{}").with("podAntiAffinity", yaml("{}").with(list, terms));
  pod_spec().set("affinity", merge_patch(pod_spec()["affinity"], patch));
}

void OperatorsPods::add_container(std::string_view name, const Value& resources) {
  Value container = yaml("{}").with("name", text_at(name, source_));
  put(container, "resources", resources);
  pod_spec().edit("containers").push_back(container);
}

void OperatorsPods::listen_on(int port) {
  edit_items(pod_spec(), "containers")
      .back()
      .edit("ports")
      .push_back(yaml(fmt::format("containerPort: {}", port)));
}

void OperatorsPods::patch_containers(const Value& patches) {
  for (const char* list : {"containers", "initContainers"}) {
    const auto own = pod_spec()[list].items().size();
    for (const Value& patch : patches[list].items()) {
      const std::span<Value> known = edit_items(pod_spec(), list).first(own);
      const auto same =
          std::ranges::find_if(known, [&](const Value& one) { return one["name"] == patch["name"]; });
      if (same == known.end()) {
        pod_spec().edit(list).push_back(patch);
      } else {
        *same = merge_patch(*same, patch);
      }
    }
  }
}

void OperatorsPods::add_empty_dir() {
  pod_spec().edit("volumes").push_back(yaml("{name: data, emptyDir: {}}"));
}

void OperatorsPods::add_claim(std::string_view name, const Value& claim_spec, std::string_view prefix) {
  Value claim = yaml("{}").with("metadata", yaml("{}").with("name", text_at(name, source_)));
  if (!prefix.empty()) claim.edit("metadata").set("generateName", text_at(prefix, source_));
  put(claim, "spec", only(claim_spec, {"storageClassName", "accessModes"}));
  spec_.edit("volumeClaimTemplates").push_back(claim);
}

void OperatorsPods::set_budget(std::string_view name, const char* field, const Value& amount) {
  budget_ = yaml("{}").with("name", text_at(name, source_)).with(field, amount);
}

void OperatorsPods::add_to(Workloads& workloads, const ObjectId& id, std::string_view operators_kind) {
  const Value metadata = yaml("{}").with("name", text_at(id.name, source_));
  const Value object =
      essentials_of(yaml("{}").with("metadata", metadata).with("spec", spec_), "StatefulSet");
  const bool is_own_kind = parse_enum<WorkloadKind>(id.kind).has_value();
  const auto entry = workloads
                         .try_emplace(id, Workload{.object = object,
                                                   .pod = object["spec"]["template"],
                                                   .has_custom_controller = !is_own_kind,
                                                   .operators_kind = std::string(operators_kind)})
                         .first;
  entry->second.operators_budget = budget_;
  limits::enforce(std::ssize(workloads), limits::kWorkloads, "workloads", source_.where(), kOneCluster);
}

}  // namespace scalerace::manifests
