#include "scenarios/import/manifests/machine_types.h"
#include "scenarios/import/manifests/workloads/placement.h"
#include "scenarios/import/text.h"

namespace scalerace::manifests {
namespace {

std::set<std::string> selected_labels(const std::vector<WorkloadSpec>& workloads) {
  std::set<std::string> keys;
  const auto add = [&](const SelectorTerm& term) {
    for (const Requirement& requirement : term) keys.insert(requirement.key);
  };
  for (const WorkloadSpec& workload : workloads) {
    for (const auto& [key, value] : workload.node_selector) keys.insert(key);
    for (const SelectorTerm& term : workload.affinity.required_nodes) add(term);
    for (const PreferredTerm& preferred : workload.affinity.preferred_nodes) add(preferred.term);
  }
  return keys;
}

// Empty if the label is not one of them, or its value is unknown.
std::string well_known_value(std::string_view key, const NodeGroupSpec& group) {
  const auto own_or = [&](const char* label, const char* fallback) {
    return group.node.labels.contains(label) ? group.node.labels.at(label) : fallback;
  };
  if (is_one_of(key, {"kubernetes.io/os", "beta.kubernetes.io/os"}))
    return own_or("kubernetes.io/os", "linux");
  if (is_one_of(key, {"kubernetes.io/arch", "beta.kubernetes.io/arch"})) {
    return own_or("kubernetes.io/arch", is_arm(group.machine_type) ? "arm64" : "amd64");
  }
  if (is_one_of(key, {"node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"}))
    return group.machine_type;
  const bool is_zone = key == "failure-domain.beta.kubernetes.io/zone" ||
                       (key.starts_with("topology.") && key.ends_with("/zone"));
  return is_zone && key != kZoneLabel ? group.zone : "";
}

}  // namespace

void add_well_known_labels(Scenario& scenario) {
  for (const std::string& key : selected_labels(scenario.workloads)) {
    for (NodeGroupSpec& group : scenario.groups) {
      const std::string value = well_known_value(key, group);
      if (!value.empty()) group.node.labels.try_emplace(key, value);
    }
  }
}

}  // namespace scalerace::manifests
