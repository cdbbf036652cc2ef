#pragma once

#include <map>
#include <optional>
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
  bool must_move(const cluster::PodInfo& pod, const Node& node) const {
    return !context_.catalog.is_daemon_set(pod.workload) && !(pod.terminating && !node.status.ready);
  }
  void keep_those_to_move(std::vector<cluster::PodInfo>& pods, const Node& node) const {
    std::erase_if(pods, [&](const cluster::PodInfo& pod) { return !must_move(pod, node); });
  }
  // This and `spend_budgets` take the pods that must move.
  std::optional<Blocker> blocker(const std::vector<cluster::PodInfo>& pods, Time now);

  // Counts the pods against their disruption budgets, for the nodes that are simulated after this one.
  void spend_budgets(const std::vector<cluster::PodInfo>& pods);
  void restore_budgets() { spent_.clear(); }

 private:
  void find_guarded();
  std::optional<NodeVerdict> rule_against(const cluster::PodInfo& pod, Time now) const;

  Context& context_;
  std::map<WorkloadId, int> spent_;  // by budget
  // By workload, whether any rule could hold its pods. Few are, and the rest need no closer look.
  std::vector<bool> guarded_;
  uint64_t updates_seen_ = ~uint64_t{0};
};

}  // namespace scalerace::autoscaler
