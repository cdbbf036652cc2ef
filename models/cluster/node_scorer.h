#pragma once

#include <vector>

#include "models/cluster/node_memo.h"
#include "models/cluster/settings.h"
#include "sim/random.h"

namespace scalerace::cluster {

// Picks the node for one pod as kube-scheduler does: it filters until it has a sample, and scores that.
class NodeScorer {
 public:
  NodeScorer(const Catalog& catalog, const ClusterSnapshot& table, SchedulerProfile profile, Random ties,
             bool skip_nothing);

  // kNoSlot if the pod fits nowhere.
  Slot pick(WorkloadId workload);

 private:
  // What a node is to pods of one shape, whatever is on the others.
  struct Appraisal {
    int shape = 0;
    int16_t resources = 0;  // the score, or kUnfit
    int16_t taints = 0;
  };

  void sample(WorkloadId workload, NodeMemo<Appraisal>& memo);
  Appraisal appraise(WorkloadId workload, Slot slot) const;
  void score_resources(const NodeMemo<Appraisal>& memo);
  void score_taints(const NodeMemo<Appraisal>& memo);
  void score_node_affinity(WorkloadId workload);
  void score_anti_affinity(WorkloadId workload);
  void score_spread(WorkloadId workload);
  void count_pods(WorkloadId workload, Topology topology);
  int domains_in_sample(Topology topology) const;
  Slot best();

  const Catalog& catalog_;
  const ClusterSnapshot& table_;
  SchedulerProfile profile_;
  Random ties_;
  bool skip_nothing_;
  Slot next_start_ = 0;
  // From one pod to the next only one node changes. Shapes share a memo only if there are very many.
  std::vector<NodeMemo<Appraisal>> appraisals_;
  // Side by side, and kept from pod to pod for their memory.
  std::vector<Slot> sample_;
  std::vector<int> total_;
  std::vector<int> raw_;
  std::vector<int> pods_;
};

}  // namespace scalerace::cluster
