#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "models/autoscaler/context.h"

namespace scalerace::autoscaler {

struct Blocker {
  NodeVerdict verdict{};
  WorkloadId workload;
};

// Which of a node's pods need a new place, and whether one of them forbids the drain.
class DrainRules {
 public:
  explicit DrainRules(Context& context) : context_(context) {}

  // A pod that is terminating on a dead node will never finish, and is not waited for.
  bool must_move(const cluster::Resident& pod, const Node& node) const {
    return !context_.catalog.is_daemon_set(pod.workload) && !(pod.terminating && !node.status.ready);
  }
  std::optional<Blocker> blocker(const std::vector<cluster::Resident>& pods, const Node& node,
                                 Time now) const;

  // Counts the pods against their disruption budgets, for the nodes that are simulated after this one.
  void spend_budgets(const std::vector<cluster::Resident>& pods, const Node& node);
  void restore_budgets() { spent_.clear(); }

 private:
  std::optional<NodeVerdict> rule_against(const cluster::Resident& pod, Time now) const;

  Context& context_;
  std::map<WorkloadId, int> spent_;  // by budget
};

}  // namespace scalerace::autoscaler
