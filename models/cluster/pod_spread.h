#pragma once

#include <cstdint>
#include <vector>

#include "models/cluster/node_tallies.h"
#include "models/objects/catalog.h"

namespace scalerace::cluster {

// Each workload's pods by node and by zone, and the hard anti-affinity and spread rules over those counts.
class PodSpread {
 public:
  PodSpread(const Catalog& catalog, bool count_all);

  void count_node(GroupId group, int sign);
  void count_pod(WorkloadId workload, Slot slot, GroupId group, bool terminating, int sign) {
    if (counts(workload)) change_counts(workload, slot, group, {terminating ? 0 : sign, sign});
  }
  // A pod that was counted has begun to terminate.
  void count_ending(WorkloadId workload, Slot slot, GroupId group) {
    if (counts(workload)) change_counts(workload, slot, group, {.live = -1});
  }
  bool counts(WorkloadId workload) const { return rules_[workload.index()].counted; }
  bool counts_any() const { return counts_any_; }

  bool has_hard_rules(WorkloadId workload) const { return rules_[workload.index()].hard; }
  bool allows(WorkloadId workload, Slot slot, GroupId group) const {
    return !has_hard_rules(workload) || rules_allow(workload, slot, group);
  }
  // With such a rule, placing one pod can open a node that was barred to the next.
  bool has_hard_spread(WorkloadId workload) const { return rules_[workload.index()].hard_spread; }

  // Less terminating pods; 0 in the zone of a group that has none.
  int pods_in(WorkloadId workload, Topology topology, Slot slot, GroupId group) const {
    return tally(workload, topology, slot, group).live;
  }
  // The same by hostname, for many nodes at once.
  void pods_on_each(WorkloadId workload, const std::vector<Slot>& slots, std::vector<int>& pods) const {
    counts_[workload.index()].on_node.live_on_each(slots, pods, scratch_);
  }

 private:
  struct Rules {
    bool counted = false;
    bool hard = false;
    bool hard_spread = false;
  };

  struct Counts {
    NodeTallies on_node;
    std::vector<Tally> in_zone;
    std::vector<int> nodes_above;  // at k: how many nodes hold more than k live pods
  };
  // The domains of one spread constraint.
  struct Domains {
    int count = 0;
    int emptiest = 0;
  };

  Tally tally(WorkloadId workload, Topology topology, Slot slot, GroupId group) const {
    const Counts& counts = counts_[workload.index()];
    if (topology == Topology::kHostname) return counts.on_node.on(slot);
    const auto zone = static_cast<size_t>(catalog_.zone(group));
    return zone < counts.in_zone.size() ? counts.in_zone[zone] : Tally{};
  }
  void change_counts(WorkloadId workload, Slot slot, GroupId group, Tally change);
  bool rules_allow(WorkloadId workload, Slot slot, GroupId group) const;
  Domains domains(WorkloadId workload, const SpreadConstraint& rule) const;
  Domains find_domains(WorkloadId workload, const SpreadConstraint& rule) const;

  const Catalog& catalog_;
  bool counts_any_ = false;
  std::vector<Rules> rules_;
  std::vector<Counts> counts_;
  std::vector<int> nodes_in_group_;
  mutable std::vector<int> scratch_;
  // A search asks the same question of every node. Any change of a count empties this.
  mutable std::vector<std::pair<const SpreadConstraint*, Domains>> known_domains_;
};

}  // namespace scalerace::cluster
