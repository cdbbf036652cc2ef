#pragma once

#include <map>
#include <set>

#include "recording/facts/facts.h"

namespace scalerace::recording {

// Says when a workload's own rules forbid one more of its pods in a group's zone. That excuses a pending pod.
// In a simulation the autoscaler says so itself, but a real one's log does not say when it ends.
class ZoneRules {
 public:
  ZoneRules(const Catalog& catalog, Facts& facts) : catalog_(catalog), facts_(facts) {}

  void on_node(ShapeId shape, int change);
  void on_pod(const record::PodChanged& pod, ShapeId shape);  // of its node, if it has one

 private:
  struct Placement {
    std::map<int, std::set<PodId>> pods;  // by zone
    std::set<GroupId> forbidden;          // in one of their zones, which the template may have
  };

  void judge(WorkloadId workload, Placement& placement);
  bool forbids(WorkloadId workload, Placement& placement, int zone) const;

  const Catalog& catalog_;
  Facts& facts_;
  std::map<ShapeId, int> nodes_;
  std::map<WorkloadId, Placement> placements_;  // of those that have rules
};

}  // namespace scalerace::recording
