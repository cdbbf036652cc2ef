#pragma once

#include <optional>
#include <vector>

#include "models/autoscaler/balancing.h"
#include "models/autoscaler/estimator.h"

namespace scalerace::autoscaler {

struct ScaleUpResult {
  std::vector<GroupId> raised;
  bool failed = false;
};

// Upstream: ScaleUpOrchestrator.
// It scales up for one option in a loop, shared among similar groups if balancing is on.
class ScaleUp {
 public:
  ScaleUp(Context& context, ClusterStateRegistry& registry, PendingVerdicts& verdicts)
      : context_(context), registry_(registry), verdicts_(verdicts) {}

  Task<ScaleUpResult> for_pods(Loop loop, std::vector<Need> needs);
  Task<ScaleUpResult> to_minimum(Loop loop);

 private:
  // A group that may grow, with the pods that its nodes could take.
  struct Candidate {
    GroupId group;
    std::vector<Need> needs;
    Estimate estimate;
  };

  std::optional<PendingVerdict> skip_reason(GroupId group, Time now) const;
  std::vector<Candidate> candidates(const std::vector<Need>& needs, Time now);
  std::vector<ScaleUpInfo> similar_node_groups(const Candidate& chosen,
                                               const std::vector<Candidate>& all) const;
  int max_nodes(const Candidate& candidate, const std::vector<Candidate>& all) const;
  int cluster_headroom() const;
  ScaleUpInfo current_size(GroupId group) const;
  Task<ScaleUpResult> execute(Loop loop, std::vector<ScaleUpInfo> scale_ups, SizeReason reason, int pods);

  Context& context_;
  ClusterStateRegistry& registry_;
  PendingVerdicts& verdicts_;
};

}  // namespace scalerace::autoscaler
