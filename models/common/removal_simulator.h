#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "models/common/drain_rules.h"

namespace scalerace {

// Upstream: simulator.RemovalSimulator.
// It tests whether all of a node's pods would find room on the other real nodes.
class RemovalSimulator {
 public:
  struct Options {
    // A success stays in the snapshot until the caller reverts it: the node is gone, its pods have moved and
    // their budgets are spent. Otherwise each node is simulated as if it were the only one.
    bool persist = false;
    // Each search starts at a random node, and not after the node that took the last pod.
    bool random_start = false;
  };

  RemovalSimulator(cluster::ClusterSnapshot& snapshot, DrainRules rules, Options options)
      : snapshot_(snapshot), rules_(std::move(rules)), options_(options) {}

  void begin_loop();
  // Whether the node has no pod to move.
  bool is_empty(cluster::Slot slot) const;

  // Empty if the node can be removed.
  std::optional<BlockingPod> simulate(cluster::Slot slot, Time now, Random& random);
  // Where the last simulation put the pods.
  const std::vector<MachineId>& destinations() const { return destinations_; }
  // Whether, in this loop, any pod did not go where it went before.
  bool searched() const { return searched_; }

 private:
  bool move(cluster::PodInfo& pod, Random& random);

  cluster::ClusterSnapshot& snapshot_;
  DrainRules rules_;
  Options options_;
  cluster::Slot next_start_ = 0;
  std::vector<cluster::PodInfo> pods_;  // those that the current simulation must move
  std::vector<MachineId> destinations_;
  bool searched_ = false;
};

}  // namespace scalerace
