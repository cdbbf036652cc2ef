#include "models/cluster/pod_spread.h"

#include <algorithm>
#include <climits>

namespace scalerace::cluster {

PodSpread::PodSpread(const Catalog& catalog, bool count_all)
    : catalog_(catalog), counts_(catalog.workloads().size()), nodes_of_shape_(catalog.shapes()) {
  for (const WorkloadSpec& spec : catalog.workloads()) {
    Rules& rules = rules_.emplace_back();
    if (spec.kind == WorkloadKind::kDaemonSet) continue;
    rules.hard_spread = std::ranges::any_of(spec.spread, &SpreadConstraint::required);
    rules.hard = rules.hard_spread || std::ranges::any_of(spec.affinity.anti, [](const AntiAffinity& rule) {
                   return !rule.weight;
                 });
    rules.counted = count_all || rules.hard;
    counts_any_ = counts_any_ || rules.counted;
  }
}

void PodSpread::count_node(ShapeId shape, int sign) {
  nodes_of_shape_[shape.index()] += sign;
  known_domains_.clear();
}

void PodSpread::change_counts(WorkloadId workload, Slot slot, ShapeId shape, Tally change) {
  Counts& counts = counts_[workload.index()];
  if (catalog_.zone(shape) >= 0) {
    counts.in_zone.resize(static_cast<size_t>(catalog_.zones()));
    Tally& zone = counts.in_zone[static_cast<size_t>(catalog_.zone(shape))];
    zone = {zone.live + change.live, zone.all + change.all};
  }
  const int live = counts.on_node.add(slot, change).live;
  if (change.live == 0 || !has_hard_spread(workload)) return;
  const auto level = static_cast<size_t>(change.live > 0 ? live - 1 : live);
  if (counts.nodes_above.size() <= level) counts.nodes_above.resize(level + 1);
  counts.nodes_above[level] += change.live;
  known_domains_.clear();
}

PodSpread::Domains PodSpread::domains(WorkloadId workload, const SpreadConstraint& rule) const {
  for (const auto& [known, answer] : known_domains_) {
    if (known == &rule) return answer;
  }
  if (known_domains_.size() > 4) known_domains_.clear();
  return known_domains_.emplace_back(&rule, find_domains(workload, rule)).second;
}

// Domains come from every node that the pod selects, be it full, cordoned or tainted.
PodSpread::Domains PodSpread::find_domains(WorkloadId workload, const SpreadConstraint& rule) const {
  int nodes = 0;
  std::vector<bool> has_zone(static_cast<size_t>(catalog_.zones()));
  Domains zones{0, INT_MAX};
  for (size_t index = 0; index < nodes_of_shape_.size(); ++index) {
    const ShapeId shape = ShapeId::at(index);
    const Match& match = catalog_.match(workload, shape);
    if (nodes_of_shape_[index] == 0 || !match.selected || (rule.honor_taints && !match.tolerated)) continue;
    nodes += nodes_of_shape_[index];
    const int zone = catalog_.zone(shape);
    if (zone < 0 || has_zone[static_cast<size_t>(zone)]) continue;
    has_zone[static_cast<size_t>(zone)] = true;
    zones = {zones.count + 1,
             std::min(zones.emptiest, tally(workload, Topology::kZone, kNoSlot, shape).live)};
  }
  if (rule.topology == Topology::kZone) return zones;
  const std::vector<int>& above = counts_[workload.index()].nodes_above;
  const auto level = std::ranges::find_if(above, [&](int holding) { return holding < nodes; });
  return {nodes, static_cast<int>(level - above.begin())};
}

}  // namespace scalerace::cluster
