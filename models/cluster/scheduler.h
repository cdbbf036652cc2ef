#pragma once

#include <vector>

#include "models/cluster/node_scorer.h"
#include "models/cluster/pods.h"
#include "models/cluster/preemption.h"

namespace scalerace::cluster {

// kube-scheduler's queue: which pod is tried when. It sees the true state, as no fault affects it.
class Scheduler {
 public:
  Scheduler(Environment& environment, const Settings& settings, ClusterSnapshot& snapshot, Pods& pods);

  // Where a pod would go now, or kNoSlot.
  Slot pick(const PodInfo& pod);

  // Takes new pods of one workload and revision.
  void enqueue(WorkloadId workload, std::vector<PodId> pods);
  // A node came or changed, or a pod left: those that fitted nowhere get another try after their back-off.
  void cluster_changed();

 private:
  // Pods that entered together. They are alike, so when one fits nowhere, neither do the rest.
  struct Batch {
    WorkloadId workload;
    std::vector<PodId> pods;
    int attempts = 0;
    Time tried = kLongAgo;
    Time due{};
    uint64_t arrivals = 0;  // at the last attempt; see PodSpread::arrivals
  };

  void requeue(Batch& batch) const;
  void wake_at(Time time);
  void run(Time planned);
  void attempt(Batch& batch);
  bool place(const PodInfo& pod);
  void bind_nominated();
  bool settle_nomination(const Pod& pod);
  bool passes_own_rules(const Pod& pod, Slot slot);

  Environment& environment_;
  ClusterSnapshot& snapshot_;
  Pods& pods_;
  NodeScorer scorer_;
  Preemptor preemptor_;
  int lowest_priority_ = 0;
  std::vector<Batch> batches_;  // in order of entry
  bool all_requeued_ = true;
  std::vector<PodId> nominated_;
  Time next_run_ = kNever;
};

}  // namespace scalerace::cluster
