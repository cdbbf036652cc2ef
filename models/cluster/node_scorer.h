#pragma once

#include <vector>

#include "models/cluster/node_memo.h"
#include "models/cluster/settings.h"
#include "sim/random.h"

namespace scalerace::cluster {

// Picks the node for one pod as kube-scheduler does: it filters until it has a sample, and scores that.
class NodeScorer {
 public:
  NodeScorer(const Catalog& catalog, const ClusterSnapshot& snapshot, SchedulerProfile profile, Random ties,
             bool skip_nothing);

  // kNoSlot if the pod fits nowhere.
  Slot pick(const PodInfo& pod);

 private:
  // A node's scores for one equivalence class of pods, as far as they do not depend on other nodes.
  struct NodeScores {
    int equivalence_class = 0;
    int16_t resources = 0;  // the score, or kUnfit
    int16_t taints = 0;
  };

  void sample(const PodInfo& pod, NodeMemo<NodeScores>& memo);
  NodeScores score_node(const PodInfo& pod, Slot slot) const;
  void score_taints(const NodeMemo<NodeScores>& memo);
  void score_node_affinity(WorkloadId workload);
  void score_pod_affinity(const PodInfo& pod);
  void score_spread(const PodInfo& pod);
  void score_spread_among(int shapes);
  void add_spread(const PodInfo& pod, const SpreadRule& rule);
  void count_pods(CounterId counter, uint16_t revision, int32_t Tally::* kind);
  Slot best();

  const Catalog& catalog_;
  const ClusterSnapshot& snapshot_;
  SchedulerProfile profile_;
  Random ties_;
  Slot next_start_ = 0;
  // From one pod to the next only one node changes. Classes share a memo only if there are very many.
  std::vector<NodeMemo<NodeScores>> scores_;
  // These are parallel arrays, reused to save allocations.
  std::vector<Slot> sample_;
  std::vector<int> total_;
  std::vector<int> raw_;
  std::vector<int> pods_;
};

}  // namespace scalerace::cluster
