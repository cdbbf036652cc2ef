#include "import/manifests/groups/nodes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "import/manifests/groups/groups.h"
#include "import/manifests/values.h"
#include "input/text.h"

namespace scalerace::manifests {
namespace {

bool is_passing_taint(std::string_view key) {
  return is_one_of(key, {"ToBeDeletedByClusterAutoscaler", "DeletionCandidateOfClusterAutoscaler",
                         "deployment.machine.sapcloud.io/prefer-no-schedule",
                         "node.gardener.cloud/critical-components-not-ready", "karpenter.sh/disrupted"}) ||
         (is_one_of(cut(key, '/').first, {"node.kubernetes.io", "node.cloudprovider.kubernetes.io"}) &&
          (key.ends_with("-pressure") ||
           is_one_of(cut(key, '/').second,
                     {"not-ready", "unreachable", "unschedulable", "network-unavailable", "out-of-service",
                      "uninitialized", "shutdown"})));
}

bool is_own_label(std::string_view key) {
  return is_one_of(key, {kHostnameLabel, "alpha.eksctl.io/instance-id", "node.gardener.cloud/machine-name",
                         "k3s.io/hostname"});
}

std::pair<int64_t, int64_t> size_of(const Node* node) {
  const auto amount = [&](const char* name) {
    return node->allocatable.contains(name) ? node->allocatable.at(name).milli : 0;
  };
  return {amount("cpu"), amount("memory")};
}

void offer_common_labels(Group& group, const std::vector<const Node*>& nodes) {
  std::vector<Member> common;
  for (const auto& [key, value] : nodes.front()->labels) {
    const auto has_it = [&](const Node* node) {
      const auto found = node->labels.find(key);
      return found != node->labels.end() && found->second == value;
    };
    if (!is_own_label(key) && std::ranges::all_of(nodes, has_it))
      common.push_back({key, text_at(value, nodes.front()->object)});
  }
  offer_labels(group, Value::map(std::move(common)));
}

using TaintWords = std::tuple<std::string_view, bool, std::string_view, std::string_view>;

TaintWords words_of_taint(const Value& taint) {
  return {taint["key"].text(), taint["value"].is_null(), taint["value"].text(), taint["effect"].text()};
}

void offer_common_taints(Group& group, const std::vector<const Node*>& nodes, Notes& notes) {
  std::map<TaintWords, std::set<const Node*>> bearers;
  for (const Node* node : nodes) {
    for (const Value& taint : node->taints.items()) bearers[words_of_taint(taint)].insert(node);
  }
  Value common;
  for (const Value& taint : nodes.front()->taints.items()) {
    if (bearers[words_of_taint(taint)].size() == nodes.size()) common.push_back(taint);
  }
  offer_taints(group, common);
  if (std::ranges::any_of(
          nodes, [&](const Node* node) { return node->taints.items().size() > common.items().size(); })) {
    notes.assumptions.add_about(group.name, "taints that only some of its nodes have are left out.");
  }
}

void offer_size(Group& group, std::vector<const Node*> nodes, Notes& notes) {
  std::ranges::sort(
      nodes, {}, [](const Node* node) { return std::tuple(size_of(node), node->machine_type, node->name); });
  const Node& middle = *nodes[(nodes.size() - 1) / 2];
  group.allocatable = middle.allocatable;
  if (size_of(nodes.front()).first != size_of(nodes.back()).first ||
      nodes.front()->machine_type != nodes.back()->machine_type) {
    notes.assumptions.add_about(
        group.name, "its nodes differ in size or type, and all are taken to be like the median one.");
  }
  if (middle.machine_type.empty()) return;
  if (group.instance_types.contains(middle.machine_type)) group.fields.erase("machineType");
  offer(group, "machineType", text_at(middle.machine_type, middle.object));
  group.measured_type = middle.machine_type;
}

const std::string& type_of_nodes(const Group& group) {
  return group.measured_type.empty() ? group.fields["machineType"].text() : group.measured_type;
}

}  // namespace

Node read_node(const ObjectId& id, const Value& object, Reading& reading) {
  const Value& labels = object["metadata"]["labels"];
  const Value& status = object["status"];
  Node node{id.name, object, to_labels(labels), Value::list()};
  node.zone = first_given({labels[kZoneLabel], labels["failure-domain.beta.kubernetes.io/zone"]}).text();
  node.machine_type =
      first_given({labels["node.kubernetes.io/instance-type"], labels["beta.kubernetes.io/instance-type"]})
          .text();
  node.allocatable =
      reading.needed.resources(first_given({status["allocatable"], status["capacity"]}), "allocatable");
  std::erase_if(node.allocatable, [](const auto& resource) {
    return resource.second.milli == 0 || resource.first.starts_with("attachable-volumes-");
  });
  for (const Value& taint : object["spec"]["taints"].items()) {
    const std::string& key = taint["key"].text();
    if (!is_passing_taint(key)) {
      node.taints.push_back(only(taint, {"key", "value", "effect"}));
    } else if (taint["effect"].text() != "PreferNoSchedule") {
      reading.notes.assumptions.add_about(id.name, "cordoned or unwell in the export, but Ready at time 0.");
    }
  }
  return node;
}

void describe_by_nodes(Group& group, std::vector<const Node*> nodes, Notes& notes) {
  std::ranges::sort(nodes, {}, &Node::name);
  const int count = static_cast<int>(nodes.size());
  if (!group.size_is_live) {
    group.size = count;
  } else if (group.size != count) {
    notes.assumptions.add_about(group.name, "it starts at its target, which is not the number of its nodes.");
  }
  std::set<std::string> names;
  for (const Node* node : nodes) {
    if (!node->zone.empty()) names.insert(node->zone);
  }
  Value zones;
  for (const std::string& zone : names) zones.push_back(text_at(zone, nodes.front()->object));
  offer_zones(group, zones, notes);
  offer_common_labels(group, nodes);
  offer_common_taints(group, nodes, notes);
  offer_size(group, std::move(nodes), notes);
}

void describe_by_siblings(Cluster& cluster, Notes& notes) {
  std::map<std::pair<std::string, std::string>, const Group*> measured;  // by machine type, and pool or none
  for (const Group& group : cluster.groups) {
    if (!group.has_nodes) continue;
    for (const std::string& pool : {group.pool, std::string()})
      measured.try_emplace({type_of_nodes(group), pool}, &group);
  }
  for (Group& group : cluster.groups) {
    const std::string type = group.fields["machineType"].text();
    if (group.has_nodes || type.empty()) continue;
    const bool in_pool = !group.pool.empty() && measured.contains({type, group.pool});
    const bool can_be_estimated =
        find_machine_type(type) || cluster.machine_types.contains(type) || !group.capacity.empty();
    if (!in_pool && (can_be_estimated || !measured.contains({type, ""}))) continue;
    const Group& sibling = *measured.at({type, in_pool ? group.pool : ""});
    group.allocatable = sibling.allocatable;
    notes.assumptions.add_about(
        group.name,
        fmt::format("it has no node, so its nodes are taken to be like those of {}.", sibling.name));
    if (!in_pool) continue;
    std::vector<Member> labels;
    for (const auto& [key, value] : sibling.fields["node"]["labels"].members()) {
      if (!contains(after_last(key, '/'), "zone")) labels.push_back({key, value});
    }
    offer_labels(group, Value::map(std::move(labels)));
  }
}

}  // namespace scalerace::manifests
