#pragma once

#include <optional>
#include <vector>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/readiness.h"

namespace scalerace::autoscaler {

// The nodes that a group's recorded scale-ups still owe. No release has this: it belongs to the intent
// ledger. All of it can be worked out again after a restart.
class AwaitedNodes {
 public:
  AwaitedNodes(const Context& context, GroupId group) : context_(context), group_(group) {}

  // Says so if a node has failed or timed out since the last update.
  std::optional<ScaleUpOutcome> update(const Readiness& readiness, Time now);
  Time last_scale_up() const { return last_scale_up_; }
  int count() const { return static_cast<int>(asked_.size()); }

 private:
  void settle_abandoned(const Readiness& readiness);
  bool settle(const Instance& instance, Time created);

  const Context& context_;
  GroupId group_;
  std::vector<Time> asked_;  // for each node, the oldest first
  Time last_scale_up_ = kLongAgo;
  int target_ = 0;
  ptrdiff_t overdue_ = 0;
  IdSet<std::pair<int, MachineId>> settled_;
};

}  // namespace scalerace::autoscaler
