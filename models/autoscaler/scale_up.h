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

// Orders nodes: for one option in a loop, shared among similar groups if balancing is on.
class ScaleUp {
 public:
  ScaleUp(Context& context, Registry& registry, PendingVerdicts& verdicts)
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

  std::optional<PendingVerdict> obstacle(GroupId group, Time now) const;
  std::vector<Candidate> candidates(const std::vector<Need>& needs, Time now);
  std::vector<Raise> sharers(const Candidate& chosen, const std::vector<Candidate>& all) const;
  int most_nodes(const Candidate& candidate, const std::vector<Candidate>& all) const;
  int cluster_headroom() const;
  Raise raise_of(GroupId group) const;
  Task<ScaleUpResult> carry_out(Loop loop, std::vector<Raise> raises, SizeReason reason, int pods);

  Context& context_;
  Registry& registry_;
  PendingVerdicts& verdicts_;
};

}  // namespace scalerace::autoscaler
