#pragma once

#include <optional>
#include <vector>

#include "models/autoscaler/drain_rules.h"

namespace scalerace::autoscaler {

// Tries whether a node's pods would all find room on the other real nodes.
class RemovalSimulator {
 public:
  explicit RemovalSimulator(Context& context) : context_(context), rules_(context) {}

  void begin_loop();
  // Whether it has no pod to move.
  bool is_empty(cluster::Slot slot) const;

  // With the planner, a success stays in the snapshot's trial: the node is gone, its pods have moved and
  // their budgets are spent. Legacy releases judge each node as if it were the only one.
  std::optional<Blocker> simulate(cluster::Slot slot, Loop& loop);
  // Where the last simulation put the pods.
  const std::vector<MachineId>& destinations() const { return destinations_; }
  // Whether, in this loop, any pod did not go where it went before.
  bool searched() const { return searched_; }

 private:
  bool move(cluster::PodInfo& pod, Random& random);

  Context& context_;
  DrainRules rules_;
  cluster::Slot next_start_ = 0;
  std::vector<cluster::PodInfo> pods_;  // those that the simulation in hand must move
  std::vector<MachineId> destinations_;
  bool searched_ = false;
};

}  // namespace scalerace::autoscaler
