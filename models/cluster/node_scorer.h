#pragma once

#include <vector>

#include "models/cluster/node_table.h"
#include "models/cluster/settings.h"
#include "sim/random.h"

namespace scalerace::cluster {

// Picks the node for one pod as kube-scheduler does: it filters until it has a sample, and scores that.
class NodeScorer {
 public:
  NodeScorer(const Catalog& catalog, const NodeTable& table, SchedulerProfile profile, Random ties)
      : catalog_(catalog), table_(table), profile_(profile), ties_(ties) {}

  // kNoSlot if the pod fits nowhere.
  Slot pick(WorkloadId workload);

 private:
  void sample(WorkloadId workload);
  void score_resources(WorkloadId workload);
  void score_taints(WorkloadId workload);
  void score_node_affinity(WorkloadId workload);
  void score_anti_affinity(WorkloadId workload);
  void score_spread(WorkloadId workload);
  int domains_in_sample(Topology topology) const;
  Slot best();

  const Catalog& catalog_;
  const NodeTable& table_;
  SchedulerProfile profile_;
  Random ties_;
  Slot next_start_ = 0;
  // Side by side, and kept from pod to pod for their memory.
  std::vector<Slot> sample_;
  std::vector<int> total_;
  std::vector<int> raw_;
};

}  // namespace scalerace::cluster
