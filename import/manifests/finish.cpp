#include <fmt/format.h>

#include <algorithm>

#include "import/manifests/cluster.h"
#include "import/manifests/manifests.h"
#include "import/manifests/workloads/placement.h"
#include "models/autoscaler/settings.h"

namespace scalerace {
namespace manifests {
namespace {

// A machine type does not tell the size of the disk.
void assume_enough_disk(Scenario& scenario, Notes& notes) {
  constexpr const char* kDisk = "ephemeral-storage";
  const auto knows_it = [&](const NodeGroupSpec& group) {
    return group.max == 0 || group.node.allocatable.contains(kDisk);
  };
  if (std::ranges::all_of(scenario.groups, knows_it)) return;
  for (WorkloadSpec& workload : scenario.workloads) {
    workload.limits.erase(kDisk);
    if (workload.requests.erase(kDisk) == 0) continue;
    notes.assumptions.add_about(
        workload.name, "the nodes' disks, whose size is not given, have room for its ephemeral storage.");
  }
}

// Squeezed into one zone, a group that spans several would leave these pods waiting for ever.
void drop_rules_that_need_zones(Scenario& scenario, Notes& notes) {
  for (WorkloadSpec& workload : scenario.workloads) {
    const size_t dropped = std::erase_if(workload.affinity.anti,
                                         [](const AntiAffinity& rule) {
                                           return rule.topology == Topology::kZone && !rule.weight;
                                         }) +
                           std::erase_if(workload.spread, [](const SpreadConstraint& rule) {
                             return rule.topology == Topology::kZone && rule.required && rule.min_domains > 1;
                           });
    if (dropped == 0) continue;
    notes.ignore_hard_rule(
        fmt::format("workloads.{}.zones", workload.name),
        "its pods must be in different zones, but a node group that spans zones is modelled in one", Value());
  }
}

// A node without a zone fails every required spread over zones.
void name_missing_zones(Scenario& scenario, Notes& notes) {
  const auto needs_zone = [](const WorkloadSpec& workload) {
    return std::ranges::any_of(workload.spread, [](const SpreadConstraint& rule) {
      return rule.topology == Topology::kZone && rule.required;
    });
  };
  if (std::ranges::none_of(scenario.workloads, needs_zone)) return;
  for (NodeGroupSpec& group : scenario.groups) {
    if (!group.zone.empty() || group.node.labels.contains(kZoneLabel)) continue;
    group.zone = "unnamed";
    notes.assumptions.add_about(
        group.name, "no zone is given and pods spread by zone, so the nodes are in one called `unnamed`.");
  }
}

void report_volumes(const Scenario& scenario, const Cluster& cluster, Notes& notes) {
  if (scenario.groups.empty()) return;
  const auto is_elsewhere = [&](const NodeGroupSpec& group) {
    return group.zone != scenario.groups.front().zone;
  };
  const bool has_zones = std::ranges::any_of(scenario.groups, is_elsewhere);
  for (const auto& [name, where] : cluster.with_volumes) {
    notes.ignored.push_back({fmt::format("workloads.{}.volumes", name),
                             "a persistent volume does not tie its pod to a zone", has_zones, where});
  }
}

void fit_pods_to_cluster(const Cluster& cluster, const Completion& completion, Scenario& scenario,
                         Notes& notes) {
  assume_enough_disk(scenario, notes);
  if (std::ranges::any_of(cluster.groups, &Group::spans_zones)) drop_rules_that_need_zones(scenario, notes);
  name_missing_zones(scenario, notes);
  report_volumes(scenario, cluster, notes);
  if (!completion.gaps.empty()) return;
  size_for_pods(scenario, {completion.groups_without_size.begin(), completion.groups_without_size.end()});
  for (const std::string& name : completion.groups_without_size) {
    notes.assumptions.add_about(
        name, "no size is given, so the group starts at its minimum, or with enough nodes for the pods.");
  }
}

}  // namespace
}  // namespace manifests

void Manifests::finish(const Completion& completion, Scenario& scenario) const {
  manifests::add_well_known_labels(scenario);
  manifests::Notes notes = cluster_->notes;
  if (!cluster_->first_path.empty()) manifests::fit_pods_to_cluster(*cluster_, completion, scenario, notes);
  if (completion.gaps.empty()) manifests::warn_of_homeless_workloads(scenario, notes.warnings);
  const Version guess = parse_version(cluster_->autoscaler.version.text()).value_or(Version());
  if (cluster_->autoscaler.version_is_guess && !scenario.groups.empty() &&
      guess.minor == scenario.settings.get<autoscaler::Settings>().version.minor) {
    notes.assumptions.add(fmt::format("The autoscaler is taken to be {}, of the cluster's minor version.",
                                      to_string(scenario.settings.get<autoscaler::Settings>().version)));
  }
  scenario.assumptions.insert(scenario.assumptions.end(), completion.assumptions.begin(),
                              completion.assumptions.end());
  notes.assumptions.append_to(scenario.assumptions);
  notes.warnings.append_to(scenario.warnings);
  scenario.ignored.insert(scenario.ignored.end(), notes.ignored.begin(), notes.ignored.end());
}

}  // namespace scalerace
