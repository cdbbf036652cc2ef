#pragma once

#include <cstdint>
#include <vector>

#include "models/cluster/node_tallies.h"
#include "models/objects/catalog.h"

namespace scalerace::cluster {

// Each workload's pods by node and by zone, for the anti-affinity and spread rules.
class PodSpread {
 public:
  PodSpread(const Catalog& catalog, bool count_all);

  void count_node(Slot slot, ShapeId shape, StateTaints taints, int sign);
  void count_pod(WorkloadId workload, Slot slot, ShapeId shape, bool terminating, int sign) {
    if (counts(workload)) change_counts(workload, slot, shape, {terminating ? 0 : sign, sign});
  }
  // A pod that was counted has begun to terminate.
  void count_terminating(WorkloadId workload, Slot slot, ShapeId shape) {
    if (counts(workload)) change_counts(workload, slot, shape, {.live = -1});
  }
  bool counts(WorkloadId workload) const { return rules_[workload.index()].counted; }
  bool counts_any() const { return counts_any_; }

  bool has_hard_rules(WorkloadId workload) const { return rules_[workload.index()].hard; }
  // With such a rule, placing one pod can open a node that was closed to the next.
  bool has_hard_spread(WorkloadId workload) const { return rules_[workload.index()].hard_spread; }

  // The workload's pods in the node's domain. It is 0 by zone for a node without a zone.
  Tally tally(WorkloadId workload, Topology topology, Slot slot, ShapeId shape) const {
    const Counts& counts = counts_[workload.index()];
    if (topology == Topology::kHostname) return counts.on_node.on(slot);
    const auto zone = static_cast<size_t>(catalog_.zone(shape));
    return zone < counts.in_zone.size() ? counts.in_zone[zone] : Tally{};
  }
  int live(WorkloadId workload) const { return counts_[workload.index()].live; }  // on all nodes
  // The live pods by hostname, for many nodes at once.
  void pods_on_each(WorkloadId workload, const std::vector<Slot>& slots, std::vector<int>& pods) const {
    counts_[workload.index()].on_node.live_on_each(slots, pods, scratch_);
  }

  // The domains of one spread constraint.
  struct Domains {
    int count = 0;
    int emptiest = 0;          // the fewest pods in any of them
    std::vector<int> in_zone;  // for a constraint by zone, the pods that it counts
  };
  // Valid until the next call.
  const Domains& domains(WorkloadId workload, const SpreadConstraint& rule) const;

 private:
  struct Rules {
    bool counted = false;
    bool hard = false;
    bool hard_spread = false;
  };

  struct Counts {
    int live = 0;
    NodeTallies on_node;
    std::vector<Tally> in_zone;
    std::vector<int> nodes_above;  // at k: how many nodes hold more than k live pods
  };

  struct TaintedNode {
    Slot slot = kNoSlot;
    ShapeId shape;
    StateTaints taints = 0;
  };

  void change_counts(WorkloadId workload, Slot slot, ShapeId shape, Tally change);
  bool includes(WorkloadId workload, const SpreadConstraint& rule, ShapeId shape) const;
  std::vector<TaintedNode> excluded_nodes(WorkloadId workload, const SpreadConstraint& rule) const;
  Domains hostname_domains(WorkloadId workload, const SpreadConstraint& rule) const;
  Domains zone_domains(WorkloadId workload, const SpreadConstraint& rule) const;

  const Catalog& catalog_;
  bool counts_any_ = false;
  bool any_honors_taints_ = false;
  std::vector<Rules> rules_;
  std::vector<Counts> counts_;
  std::vector<int> nodes_of_shape_;
  std::vector<TaintedNode> tainted_;  // kept only if a constraint honors taints
  mutable std::vector<int> scratch_;
  // A search asks the same question of every node. Any change of a count empties this.
  mutable std::vector<std::pair<const SpreadConstraint*, Domains>> known_domains_;
};

}  // namespace scalerace::cluster
