#pragma once

#include <optional>
#include <vector>

#include "models/cluster/node_memo.h"
#include "models/cluster/settings.h"
#include "sim/random.h"

namespace scalerace::cluster {

// Picks the node for one pod as kube-scheduler does: it filters until it has a sample, and scores that.
class NodeScorer {
 public:
  NodeScorer(const Catalog& catalog, const NodeTable& table, SchedulerProfile profile, Random ties,
             bool skip_nothing);

  // kNoSlot if the pod fits nowhere.
  Slot pick(WorkloadId workload);

 private:
  struct ResourceScore {
    int pod_size = 0;
    std::optional<int16_t> score;  // empty if the node has no room
  };

  void sample(WorkloadId workload);
  std::optional<int16_t> score_resources(WorkloadId workload, Slot slot) const;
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
  bool skip_nothing_;
  Slot next_start_ = 0;
  // From one pod to the next only one node changes. Each memo serves some of the pod sizes.
  std::vector<NodeMemo<ResourceScore>> resource_scores_;
  // Side by side, and kept from pod to pod for their memory.
  std::vector<Slot> sample_;
  std::vector<int> total_;
  std::vector<int> raw_;
};

}  // namespace scalerace::cluster
