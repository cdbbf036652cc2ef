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
    any_honors_taints_ =
        any_honors_taints_ || std::ranges::any_of(spec.spread, &SpreadConstraint::honor_taints);
  }
}

void PodSpread::count_node(Slot slot, ShapeId shape, StateTaints taints, int sign) {
  nodes_of_shape_[shape.index()] += sign;
  known_domains_.clear();
  if (taints == 0 || !any_honors_taints_) return;
  if (sign > 0) {
    tainted_.push_back({slot, shape, taints});
  } else {
    tainted_.erase(std::ranges::find(tainted_, slot, &TaintedNode::slot));
  }
}

void PodSpread::change_counts(WorkloadId workload, Slot slot, ShapeId shape, Tally change) {
  Counts& counts = counts_[workload.index()];
  counts.live += change.live;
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

const PodSpread::Domains& PodSpread::domains(WorkloadId workload, const SpreadConstraint& rule) const {
  for (const auto& [known, answer] : known_domains_) {
    if (known == &rule) return answer;
  }
  if (known_domains_.size() > 4) known_domains_.clear();
  Domains found =
      rule.topology == Topology::kZone ? zone_domains(workload, rule) : hostname_domains(workload, rule);
  return known_domains_.emplace_back(&rule, std::move(found)).second;
}

// Upstream: topologySpreadConstraint.matchNodeInclusionPolicies.
// Domains come from every node that the pod selects, even a full one. Taints matter only if they are honored.
bool PodSpread::includes(WorkloadId workload, const SpreadConstraint& rule, ShapeId shape) const {
  const Match& match = catalog_.match(workload, shape);
  return match.selected && (!rule.honor_taints || match.tolerated);
}

// The nodes of included shapes that a controller's taint excludes, with their pods.
std::vector<PodSpread::TaintedNode> PodSpread::excluded_nodes(WorkloadId workload,
                                                              const SpreadConstraint& rule) const {
  std::vector<TaintedNode> excluded;
  if (!rule.honor_taints) return excluded;
  for (const TaintedNode& node : tainted_) {
    if (includes(workload, rule, node.shape) && !catalog_.match(workload, node.shape).tolerates(node.taints))
      excluded.push_back(node);
  }
  return excluded;
}

PodSpread::Domains PodSpread::hostname_domains(WorkloadId workload, const SpreadConstraint& rule) const {
  const Counts& counts = counts_[workload.index()];
  const std::vector<TaintedNode> excluded = excluded_nodes(workload, rule);
  Domains found{.count = -static_cast<int>(excluded.size())};
  for (size_t index = 0; index < nodes_of_shape_.size(); ++index) {
    if (includes(workload, rule, ShapeId::at(index))) found.count += nodes_of_shape_[index];
  }
  const auto is_above = [&](const TaintedNode& node) {
    return counts.on_node.on(node.slot).live > found.emptiest;
  };
  for (const int holding : counts.nodes_above) {
    if (holding - std::ranges::count_if(excluded, is_above) < found.count) break;
    ++found.emptiest;
  }
  return found;
}

PodSpread::Domains PodSpread::zone_domains(WorkloadId workload, const SpreadConstraint& rule) const {
  const Counts& counts = counts_[workload.index()];
  std::vector<int> nodes(static_cast<size_t>(catalog_.zones()));
  Domains found{0, INT_MAX, nodes};
  const auto add = [&](std::vector<int>& by_zone, ShapeId shape, int amount) {
    if (catalog_.zone(shape) >= 0) by_zone[static_cast<size_t>(catalog_.zone(shape))] += amount;
  };
  for (size_t index = 0; index < nodes_of_shape_.size(); ++index) {
    if (includes(workload, rule, ShapeId::at(index))) add(nodes, ShapeId::at(index), nodes_of_shape_[index]);
  }
  std::ranges::transform(counts.in_zone, found.in_zone.begin(), &Tally::live);
  for (const TaintedNode& node : excluded_nodes(workload, rule)) {
    add(nodes, node.shape, -1);
    add(found.in_zone, node.shape, -counts.on_node.on(node.slot).live);
  }
  for (size_t zone = 0; zone < nodes.size(); ++zone) {
    if (nodes[zone] == 0) continue;
    ++found.count;
    found.emptiest = std::min(found.emptiest, found.in_zone[zone]);
  }
  return found;
}

}  // namespace scalerace::cluster
