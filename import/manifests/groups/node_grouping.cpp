#include <fmt/format.h>

#include <algorithm>

#include "import/manifests/groups/groups.h"
#include "import/manifests/groups/nodes.h"
#include "import/manifests/spelling.h"
#include "import/manifests/values.h"
#include "input/text.h"
#include "models/mcm/settings.h"
#include "scenarios/format/writer.h"

namespace scalerace::manifests {
namespace {

std::string label_of(const Node& node, std::string_view key) {
  const auto found = node.labels.find(key);
  return found == node.labels.end() ? "" : found->second;
}

std::string pool_of(const Node& node) {
  for (const std::string_view key : std::initializer_list<std::string_view>{
           kGardenerPoolLabel, "eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name",
           "kops.k8s.io/instancegroup", "cloud.google.com/gke-nodepool", "kubernetes.azure.com/agentpool"}) {
    if (node.labels.contains(key)) return label_of(node, key);
  }
  return {};
}

// Finds each node's group, by its position among the cluster's, and adds the groups that only nodes tell of.
class NodeSorter {
 public:
  explicit NodeSorter(Reading& reading) : cluster_(reading.cluster), notes_(reading.notes) {
    for (size_t index = 0; index < cluster_.groups.size(); ++index) {
      by_name_[cluster_.groups[index].name] = index;
      for (const std::string& instance : cluster_.groups[index].instances) by_instance_[instance] = index;
    }
  }

  size_t group_of(const Node& node) {
    const auto instance = by_instance_.find(after_last(node.object["spec"]["providerID"].text(), '/'));
    if (instance != by_instance_.end()) return instance->second;
    const std::string pool = pool_of(node);
    if (!pool.empty()) {
      const auto [entry, is_new] = by_pool_and_zone_.try_emplace({pool, node.zone});
      if (is_new) entry->second = group_of_pool(pool, node);
      return entry->second;
    }
    for (const auto& [key, value] : node.labels) {
      const auto named = by_name_.find(value);
      if (named == by_name_.end() || key.ends_with("/os") || key.ends_with("/arch")) continue;
      notes_.assumptions.add_about(
          value, fmt::format("its nodes are taken to be those whose label `{}` has its name.", key));
      return named->second;
    }
    return group_of_likes(node);
  }

 private:
  size_t add(std::string_view name, const Node& node) {
    add_group(cluster_, name, node.object);
    return cluster_.groups.size() - 1;
  }

  // Lower is better. A Gardener pool has a group in each zone; other pools may have one or several.
  static int misfit(const Group& group, const Node& node) {
    const std::string& zone = group.fields["zone"].text();
    const std::string machine = label_of(node, "node.gardener.cloud/machine-name");
    if (!zone.empty()) return zone == node.zone ? 0 : kOtherZone;
    if (!group.real_name.empty() &&
        (machine.empty() ? node.name : machine).starts_with(group.real_name + "-"))
      return 0;
    return group.has_nodes ? 2 : 1;
  }

  size_t group_of_pool(const std::string& pool, const Node& node) {
    std::vector<Group>& groups = cluster_.groups;
    std::vector<size_t> candidates;
    for (size_t index = 0; index < groups.size(); ++index) {
      const Group& group = groups[index];
      if (group.pool.empty() ? is_named_after(group.real_name, pool) : group.pool == pool)
        candidates.push_back(index);
    }
    const bool is_gardener = node.labels.contains(kGardenerPoolLabel);
    const auto best =
        std::ranges::min_element(candidates, {}, [&](size_t index) { return misfit(groups[index], node); });
    const bool fits = best != candidates.end() && (!is_gardener || misfit(groups[*best], node) != kOtherZone);
    const size_t index =
        fits ? *best : add(is_gardener ? fmt::format("{}-z{}", pool, candidates.size() + 1) : pool, node);
    groups[index].pool = pool;
    groups[index].has_nodes = true;
    if (is_gardener) groups[index].provider = mcm::kProvider;
    if (is_gardener && !fits && !node.zone.empty())
      offer(groups[index], "zone", text_at(node.zone, node.object));
    return index;
  }

  size_t group_of_likes(const Node& node) {
    constexpr int64_t kGibibyte = Quantity::whole(int64_t{1} << 30).milli;
    ResourceList size = node.allocatable;
    const int64_t memory = node.machine_type.empty() ? (size["memory"].milli + kGibibyte / 2) / kGibibyte : 0;
    const std::string karpenter_pool = label_of(node, "karpenter.sh/nodepool");
    const auto [entry, is_new] = by_likeness_.try_emplace(
        fmt::format("{} {} {} {} {} {}", karpenter_pool, node.machine_type, node.zone, size["cpu"].milli,
                    memory, to_inline_yaml(node.taints)));
    if (!is_new) return entry->second;
    std::vector<std::string> words{karpenter_pool, node.machine_type.empty() ? "nodes" : node.machine_type,
                                   node.zone};
    std::erase(words, "");
    entry->second = add(fmt::format("{}", fmt::join(words, "-")), node);
    notes_.assumptions.add_about(
        cluster_.groups.back().name,
        "no label names a group for these nodes, so they are grouped by type, zone, size and taints.");
    return entry->second;
  }

  static constexpr int kOtherZone = 3;

  Cluster& cluster_;
  Notes& notes_;
  std::map<std::string, size_t, std::less<>> by_instance_;
  std::map<std::string, size_t> by_name_;
  std::map<std::pair<std::string, std::string>, size_t> by_pool_and_zone_;
  std::map<std::string, size_t> by_likeness_;
};

void guess_version_from_kubelets(const std::vector<Node>& nodes, Reading& reading) {
  if (!reading.cluster.kubernetes_version.is_null()) return;
  Version newest;
  for (const Node& node : nodes) {
    const Value& given = node.object["status"]["kubeletVersion"];
    const std::optional<Version> version = parse_release(given.text());
    if (!version || *version <= newest) continue;
    newest = *version;
    reading.cluster.kubernetes_version = text_at(to_string(newest), given);
  }
  if (newest == Version{}) return;
  reading.notes.assumptions.add(
      fmt::format("Kubernetes is taken to be {}, like the newest kubelet.", to_string(newest)));
}

}  // namespace

void read_nodes(Reading& reading) {
  std::vector<Node> nodes;
  for (const auto& [id, object] : reading.inventory.all("Node"))
    nodes.push_back(read_node(id, object, reading));
  // Zones are numbered in order. A longer pool name chooses first, since `a` also fits a group of `worker-a`.
  std::ranges::sort(nodes, {}, [](const Node& node) {
    const std::string pool = pool_of(node);
    return std::tuple(-std::ssize(pool), pool, node.zone, node.name);
  });
  NodeSorter sorter(reading);
  std::map<size_t, std::vector<const Node*>> members;
  for (const Node& node : nodes) members[sorter.group_of(node)].push_back(&node);
  for (auto& [index, group_nodes] : members) {
    Group& group = reading.cluster.groups[index];
    group.has_nodes = true;
    group.cloud = cut(group_nodes.front()->object["spec"]["providerID"].text(), ':').first;
    describe_by_nodes(group, std::move(group_nodes), reading.notes);
  }
  describe_by_siblings(reading.cluster, reading.notes);
  guess_version_from_kubelets(nodes, reading);
}

}  // namespace scalerace::manifests
