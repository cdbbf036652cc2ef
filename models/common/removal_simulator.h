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
  // What spread constraints see of a node whose pods are being moved.
  enum class Remnant : uint8_t {
    kDomain,  // an empty domain, for the nodes that are simulated later too
    kNothing,
    kTaintedDomain,  // an empty domain with the deletion taint, until its own pods have moved
  };

  struct Options {
    // A success stays in the snapshot until the caller reverts it: the node is gone, its pods have moved and
    // their budgets are spent. Otherwise each node is simulated as if it were the only one.
    bool persist = false;
    // Each search starts at a random node, and not after the node that took the last pod.
    bool random_start = false;
    Remnant remnant = Remnant::kDomain;
  };

  RemovalSimulator(cluster::ClusterSnapshot& snapshot, DrainRules rules, Options options)
      : snapshot_(snapshot), rules_(std::move(rules)), options_(options) {}

  // No pod is moved to the nodes in `leaving`.
  void begin_loop(std::vector<MachineId> leaving);
  const DrainRules& rules() const { return rules_; }
  // Whether the node has no pod to move.
  bool is_empty(cluster::Slot slot, Time now) const;

  // Empty if the node can be removed.
  std::optional<BlockingPod> simulate(cluster::Slot slot, Time now, Random& random);
  // Where the last simulation put the pods.
  const std::vector<MachineId>& destinations() const { return destinations_; }
  // Whether, in the last simulation, the pods were more than a budget allows at once.
  bool risky() const { return risky_; }
  // Whether this loop's simulations would end the same way again, in any order.
  bool settled() const { return settled_; }

 private:
  bool accepts(const cluster::PodInfo& pod, cluster::Slot slot) const;
  bool move(cluster::PodInfo& pod, Random& random);

  cluster::ClusterSnapshot& snapshot_;
  DrainRules rules_;
  Options options_;
  std::vector<MachineId> leaving_;
  cluster::Slot next_start_ = cluster::kNoSlot;  // until this loop's first search
  std::vector<cluster::PodInfo> pods_;           // those that the current simulation must move
  std::vector<MachineId> destinations_;
  bool risky_ = false;
  bool settled_ = true;
};

}  // namespace scalerace
