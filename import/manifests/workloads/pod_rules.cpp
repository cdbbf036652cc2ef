// What a scenario's rules about other pods and about volumes need from the rest of it.

#include "import/manifests/workloads/workloads.h"
#include "models/cluster/filters.h"
#include "models/objects/pod_selector.h"

namespace scalerace::manifests {
namespace {

void add_keys(const std::optional<LabelSelector>& selector, std::set<std::string>& keys) {
  if (!selector) return;
  for (const auto& [key, value] : selector->match_labels) keys.insert(key);
  for (const Requirement& requirement : selector->match_expressions) keys.insert(requirement.key);
}

// What keeps the pod off a new node in an empty cluster, whatever other pods come; empty if nothing does.
std::string obstacle_on(cluster::ClusterSnapshot& snapshot, const cluster::PodInfo& pod, cluster::Slot slot) {
  const PlacementRules& all = snapshot.catalog().rules();
  const PodRules& rules = all.of(pod.workload);
  const ShapeId shape = snapshot.shape(slot);
  for (const ClaimId id : rules.claims) {
    const Claim& claim = all.claim(id);
    const bool is_to_be_made = claim.immediate && snapshot.volumes().zones(id, pod.ordinal).empty();
    if (!is_to_be_made && !snapshot.volumes().allows(id, pod.ordinal, shape))
      return fmt::format("no group that suits them is in a zone of the volume {}", backticked(claim.name));
  }
  std::vector<CounterId> counters;
  for (const SpreadRule& rule : rules.spread) counters.push_back(rule.counter);
  for (const PodCount& term : rules.affinity) counters.push_back(term.counter);
  for (const CounterId counter : counters) {
    const TopologyId topology = all.counter(counter).topology;
    if (all.topologies().domain(topology, shape) == kNoDomain)
      return fmt::format("no group that suits them has the label {}, which is their `topologyKey`",
                         backticked(all.topologies().key(topology)));
  }
  if (!rules.affinity.empty() && !all.counter(rules.affinity.front().counter).example.valid())
    return "no workload that is given has the pods that their affinity requires";
  if (!cluster::filters::node_ports(snapshot, pod, slot))
    return "a DaemonSet has their host port on every node";
  return cluster::filters::pod_anti_affinity(snapshot, pod, slot)
             ? ""
             : "anti-affinity keeps them from a DaemonSet's pods";
}

std::string obstacle_everywhere(cluster::ClusterSnapshot& snapshot, const cluster::PodInfo& pod,
                                const std::vector<GroupId>& groups) {
  const Catalog& catalog = snapshot.catalog();
  std::string obstacle;
  for (const GroupId group : groups) {
    for (const ShapeId shape : catalog.shapes_of(group)) {
      if (!catalog.fits(pod.workload, shape)) continue;
      obstacle = obstacle_on(snapshot, pod, snapshot.try_adding_node(group, shape, catalog.room(shape)));
      snapshot.revert_to(0);
      if (obstacle.empty()) return "";
    }
  }
  return obstacle;
}

}  // namespace

std::set<std::string> topology_keys(const WorkloadSpec& workload) {
  std::set<std::string> keys;
  for_each_pod_term(workload, [&](const PodTerm& term) { keys.insert(term.topology_key); });
  for (const VolumeClaim& claim : workload.claims) keys.insert(claim.topology_key);
  for (const VolumeClaim& claim : workload.claim_templates) keys.insert(claim.topology_key);
  return keys;
}

void keep_selected_labels(std::vector<WorkloadSpec>& workloads, Remarks& assumptions) {
  std::set<std::string> of_pods;
  std::set<std::string> of_namespaces;
  std::vector<bool> has_terms(workloads.size());
  for (size_t index = 0; index < workloads.size(); ++index) {
    for_each_pod_term(workloads[index], [&](const PodTerm& term) {
      has_terms[index] = true;
      add_keys(term.selector, of_pods);
      add_keys(term.namespace_selector, of_namespaces);
      of_pods.insert(term.match_label_keys.begin(), term.match_label_keys.end());
      of_pods.insert(term.mismatch_label_keys.begin(), term.mismatch_label_keys.end());
    });
  }
  for (size_t index = 0; index < workloads.size(); ++index) {
    WorkloadSpec& workload = workloads[index];
    if (workload.namespace_labels.empty() &&
        of_namespaces.size() > of_namespaces.count(std::string(kNamespaceNameLabel)))
      assumptions.add_about(
          workload.name,
          "no labels are given for the namespace, so a `namespaceSelector` sees only its name.");
    std::erase_if(workload.namespace_labels,
                  [&](const auto& label) { return !of_namespaces.contains(label.first); });
    Labels kept = workload.labels;
    std::erase_if(kept, [&](const auto& label) { return !of_pods.contains(label.first); });
    // With no label at all, its selectors could be taken to mean its own pods.
    if (kept.empty() && has_terms[index] && !workload.labels.empty()) kept.insert(*workload.labels.begin());
    workload.labels = std::move(kept);
  }
}

void warn_of_impossible_rules(const Catalog& catalog, Remarks& warnings) {
  cluster::ClusterSnapshot snapshot(catalog, false);
  for (size_t index = 0; index < catalog.workloads().size(); ++index) {
    const WorkloadId id = WorkloadId::at(index);
    const WorkloadSpec& spec = catalog.spec(id);
    if (catalog.is_daemon_set(id) || !snapshot.spread().has_hard_rules(id)) continue;
    std::vector<GroupId> groups = catalog.groups_that_fit(id);
    std::erase_if(groups, [&](GroupId group) { return catalog.spec(group).max == 0; });
    size_t ordinals = 1;
    for (const VolumeClaim& claim : spec.claim_templates) ordinals = std::max(ordinals, claim.zones.size());
    for (int ordinal = 0; ordinal < std::min(spec.replicas, static_cast<int>(ordinals)); ++ordinal) {
      const std::string obstacle =
          obstacle_everywhere(snapshot, {.workload = id, .ordinal = ordinal}, groups);
      if (obstacle.empty()) continue;
      warnings.add_about(spec.name, fmt::format("pods stay pending: {}.", obstacle));
      break;
    }
  }
}

}  // namespace scalerace::manifests
