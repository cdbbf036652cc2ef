// The Elasticsearch of Elastic Cloud on Kubernetes: a StatefulSet for each node set.

#include "import/manifests/operators/operators.h"

namespace scalerace::manifests {
namespace {

constexpr std::string_view kElasticLabel = "elasticsearch.k8s.elastic.co/cluster-name";
constexpr std::string_view kElasticData = "elasticsearch-data";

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

OperatorsPods node_set_pods(const ObjectId& id, const Value& set) {
  const Value& given = set["podTemplate"]["spec"];
  OperatorsPods pods(set, first_given({set["count"], integer_at(0, set)}));
  pods.add_metadata(set["podTemplate"]["metadata"]);
  pods.label("common.k8s.elastic.co/type", "elasticsearch");
  pods.label(kElasticLabel, id.name);
  pods.place_as(given);
  if (!given["affinity"].is_map()) pods.keep_apart(false, {}, kElasticLabel);
  pods.add_container("elasticsearch", {});
  pods.patch_containers(given);
  Value& own = edit_items(pods.pod_spec(), "containers").front();
  if (is_blank(own["resources"]))
    own.set("resources", pods.yaml("{requests: {memory: 2Gi}, limits: {memory: 2Gi}}"));
  add_elastic_volumes(set, pods);
  return pods;
}

// One budget covers all the node sets. `podDisruptionBudget: {}` turns it off.
void set_elastic_budget(const ObjectId& id, const Value& given, OperatorsPods& pods) {
  const std::string name = id.name + "-es-default";
  if (given.is_null()) return pods.set_budget(name, "maxUnavailable", pods.yaml("1"));
  for (const char* field : {"minAvailable", "maxUnavailable"}) {
    if (!given["spec"][field].is_null()) pods.set_budget(name, field, given["spec"][field]);
  }
}

}  // namespace

void add_elasticsearch(Workloads& workloads, Reading& reading) {
  for (const auto& [id, object] : reading.inventory.all("Elasticsearch")) {
    const Value sets = reading.needed.section_in(object["spec"], "nodeSets");
    if (is_blank(sets)) reading.notes.ignore("Elasticsearch/" + id.name, "it has no `nodeSets`", object);
    for (const Value& set : sets.items()) {
      const std::string name = fmt::format("{}-es-{}", id.name, set["name"].text());
      OperatorsPods pods = node_set_pods(id, set);
      pods.label("elasticsearch.k8s.elastic.co/statefulset-name", name);
      set_elastic_budget(id, object["spec"]["podDisruptionBudget"], pods);
      pods.add_to(workloads, {id.name_space, name, "StatefulSet"}, id.kind);
    }
  }
}

}  // namespace scalerace::manifests
