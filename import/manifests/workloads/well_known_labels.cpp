#include "import/manifests/groups/groups.h"
#include "import/manifests/machines/machine_types.h"
#include "import/manifests/workloads/placement.h"
#include "input/text.h"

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

// From `eu-west-1a` or `us-west-2-lax-1a` (AWS), `us-central1-a` (GCE) or `westeurope-2` (Azure).
std::string region_of(std::string_view zone) {
  const std::vector<std::string_view> words = tokens_of(zone, "-");
  if (words.size() == 2 && value_of(words[1], 1) > 0) return std::string(words[0]);
  std::string_view rest = zone;
  take_while(rest, std::not_fn(is_digit));
  take_digits(rest);
  return words.size() < 3 || rest.empty() ? "" : std::string(zone.substr(0, zone.size() - rest.size()));
}

// Empty if the label is not one of them, or its value is unknown.
std::string well_known_value(std::string_view key, const NodeGroupSpec& group) {
  const auto own_or = [&](std::string_view label, const std::string& fallback) {
    const auto own = group.node.labels.find(label);
    return own != group.node.labels.end() ? own->second : fallback;
  };
  if (is_one_of(key, {"kubernetes.io/os", "beta.kubernetes.io/os"}))
    return own_or("kubernetes.io/os", "linux");
  if (is_one_of(key, {"kubernetes.io/arch", "beta.kubernetes.io/arch"})) {
    return own_or("kubernetes.io/arch", is_arm(group.machine_type) ? "arm64" : "amd64");
  }
  if (is_one_of(key, {"node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"}))
    return group.machine_type;
  if (is_one_of(key, {kRegionLabel, "failure-domain.beta.kubernetes.io/region"}))
    return own_or(kRegionLabel, region_of(group.zone));
  if (key == "worker.garden.sapcloud.io/group") return own_or(kGardenerPoolLabel, "");
  if (key == "node.kubernetes.io/role") return group.node.labels.contains(kGardenerPoolLabel) ? "node" : "";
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
