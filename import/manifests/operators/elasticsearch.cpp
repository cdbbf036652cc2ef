// The Elasticsearch of Elastic Cloud on Kubernetes: a StatefulSet for each node set.

#include "import/manifests/operators/operators.h"

namespace scalerace::manifests {
namespace {

constexpr std::string_view kElasticLabel = "elasticsearch.k8s.elastic.co/cluster-name";
constexpr std::string_view kElasticData = "elasticsearch-data";
constexpr std::string_view kElasticSetLabel = "elasticsearch.k8s.elastic.co/statefulset-name";
constexpr std::array kElasticRoles{"master", "data", "ingest"};

void add_elastic_volumes(const Value& set, OperatorsPods& pods) {
  bool has_data = false;
  for (const Value& volume : set["podTemplate"]["spec"]["volumes"].items()) {
    pods.pod_spec().edit("volumes").push_back(volume);
    has_data = has_data || volume["name"].text() == kElasticData;
  }
  for (const Value& claim : set["volumeClaimTemplates"].items()) {
    pods.add_claim(claim["metadata"]["name"].text(), claim["spec"]);
    has_data = true;
  }
  if (!has_data) pods.add_claim(kElasticData, {});
  pods.add_empty_dir();  // for its logs and plugins
}

// A constraint of the user's own with that key goes first.
void spread_node_set(const Value& awareness, OperatorsPods& pods) {
  const Value key = first_given({awareness["topologyKey"], text_at(kZoneLabel, awareness)});
  const auto has_key = [&](const Value& other) { return other["topologyKey"].text() == key.text(); };
  if (std::ranges::none_of(pods.pod_spec()["topologySpreadConstraints"].items(), has_key)) {
    const Value constraint = pods.yaml("{maxSkew: 1, whenUnsatisfiable: DoNotSchedule}")
                                 .with("topologyKey", key)
                                 .with("labelSelector", pods.selector({kElasticSetLabel}));
    pods.pod_spec().edit("topologySpreadConstraints").push_back(constraint);
  }
  if (is_blank(awareness["zones"])) return;
  Value& required = pods.pod_spec()
                        .edit("affinity")
                        .edit("nodeAffinity")
                        .edit("requiredDuringSchedulingIgnoredDuringExecution");
  if (is_blank(required["nodeSelectorTerms"])) required.set("nodeSelectorTerms", pods.yaml("[{}]"));
  for (Value& term : edit_items(required, "nodeSelectorTerms"))
    term.edit("matchExpressions")
        .push_back(pods.yaml("{operator: In}").with("key", key).with("values", awareness["zones"]));
}

OperatorsPods node_set_pods(const ObjectId& id, const std::string& name, const Value& set) {
  const Value& given = set["podTemplate"]["spec"];
  OperatorsPods pods(set, first_given({set["count"], integer_at(0, set)}));
  pods.add_metadata(set["podTemplate"]["metadata"]);
  pods.label("common.k8s.elastic.co/type", "elasticsearch");
  pods.label(kElasticLabel, id.name);
  pods.label(kElasticSetLabel, name);
  for (const char* role : kElasticRoles)
    pods.label(fmt::format("elasticsearch.k8s.elastic.co/node-{}", role),
               is_true(set["roles"][role]) ? "true" : "false");
  pods.place_as(given);
  if (!given["affinity"].is_map()) pods.keep_apart(false, {}, kElasticLabel);
  if (set["zoneAwareness"].is_map()) spread_node_set(set["zoneAwareness"], pods);
  pods.add_container("elasticsearch", {});
  pods.listen_on(9200);
  pods.patch_containers(given);
  Value& own = edit_items(pods.pod_spec(), "containers").front();
  if (set["resources"].is_map()) own.set("resources", merge_patch(own["resources"], set["resources"]));
  // An empty map of requests or limits turns the default off.
  if (own["resources"]["requests"].is_null() && own["resources"]["limits"].is_null())
    own.set("resources", pods.yaml("{requests: {memory: 2Gi}, limits: {memory: 2Gi}}"));
  add_elastic_volumes(set, pods);
  return pods;
}

// Upstream: allowedDisruptionsForSinglePDB, for a cluster that is green.
int elastic_disruptions(const Value& sets, NeededValues& needed) {
  int64_t nodes = 0;
  std::map<std::string_view, int64_t> with_role;
  for (const Value& set : sets.items()) {
    const int count = needed.count_in(set, "count").value_or(0);
    nodes += count;
    for (const char* role : kElasticRoles) with_role[role] += is_true(set["roles"][role]) ? count : 0;
  }
  return nodes > 1 && std::ranges::any_of(with_role, [](const auto& role) { return role.second == 1; }) ? 0
                                                                                                        : 1;
}

// One budget covers all the node sets. `podDisruptionBudget: {}` turns it off.
void set_elastic_budget(const ObjectId& id, const Value& given, int by_default, OperatorsPods& pods) {
  const std::string name = id.name + "-es-default";
  if (given.is_map() && is_blank(given)) return;
  pods.set_budget(name, "maxUnavailable", pods.yaml(std::to_string(by_default)));
  for (const char* field : {"minAvailable", "maxUnavailable"}) {
    if (!given["spec"][field].is_null()) pods.set_budget(name, field, given["spec"][field]);
  }
}

}  // namespace

Value with_elastic_roles(const Value& set) {
  if (!set.is_map()) return set;
  const auto setting = [&](const std::string& key) {
    const Value& flat = set["config"]["node." + key];
    return flat.is_null() ? set["config"]["node"][key] : flat;
  };
  const Value listed = setting("roles");
  Value roles = Value::map();
  for (const char* role : kElasticRoles) {
    roles.set(role,
              Value::boolean(listed.is_list() ? std::ranges::count(listed.items(), role, &Value::text) > 0
                                              : lower_case(setting(role).text()) != "false"));
  }
  return set.with("roles", roles);
}

void add_elasticsearch(Workloads& workloads, Reading& reading) {
  for (const auto& [id, object] : reading.inventory.all("Elasticsearch")) {
    const Value sets = reading.needed.section_in(object["spec"], "nodeSets");
    if (is_blank(sets)) reading.notes.ignore("Elasticsearch/" + id.name, "it has no `nodeSets`", object);
    const int disruptions = elastic_disruptions(sets, reading.needed);
    for (const Value& set : sets.items()) {
      const std::string name = fmt::format("{}-es-{}", id.name, set["name"].text());
      OperatorsPods pods = node_set_pods(id, name, set);
      set_elastic_budget(id, object["spec"]["podDisruptionBudget"], disruptions, pods);
      pods.add_to(workloads, {id.name_space, name, "StatefulSet"}, id.kind);
    }
  }
}

}  // namespace scalerace::manifests
