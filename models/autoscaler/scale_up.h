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
  ScaleUp(Context& context, ClusterStateRegistry& registry, const Templates& templates,
          PendingVerdicts& verdicts)
      : context_(context), registry_(registry), templates_(templates), verdicts_(verdicts) {}

  Task<ScaleUpResult> for_pods(Loop loop, std::vector<Need> needs);
  Task<ScaleUpResult> to_minimum(Loop loop);

 private:
  // A group that may grow, with the pods that its nodes could take.
  struct Candidate {
    GroupId group;
    NodeTemplate node;
    std::vector<Need> needs;
    IdSet<PodClass> classes;  // of those
    Estimate estimate;
  };

  std::optional<PendingVerdict> skip_reason(GroupId group, Time now) const;
  PendingVerdict judge(PodClass pods, const NodeTemplate& node);
  std::vector<Candidate> candidates(const std::vector<Need>& needs, Time now);
  void report_verdicts(const Candidate& candidate,
                       const std::vector<std::pair<WorkloadId, PendingVerdict>>& judged, Time until);
  std::vector<ScaleUpInfo> similar_node_groups(const Candidate& chosen,
                                               const std::vector<Candidate>& all) const;
  int max_nodes(const Candidate& candidate, const std::vector<Candidate>& all, int cluster_headroom) const;
  int pool_headroom(GroupId group) const;
  int cluster_headroom(Time now) const;
  int schedulable_nodes(Time now) const;
  ScaleUpInfo current_size(GroupId group) const;
  void ask_policy(std::vector<ScaleUpInfo>& scale_ups, const std::vector<Need>& needs, int pods, Time now);
  Task<ScaleUpResult> execute(Loop loop, std::vector<ScaleUpInfo> scale_ups, SizeReason reason, int pods);

  Context& context_;
  ClusterStateRegistry& registry_;
  const Templates& templates_;
  PendingVerdicts& verdicts_;
};

}  // namespace scalerace::autoscaler
