#pragma once

#include <vector>

#include "models/cluster/cluster_snapshot.h"
#include "sim/random.h"

namespace scalerace::cluster {

// The pods of one revision of a workload, without terminating ones. Each has a short row with all that ranks
// it for deletion, so that a reduction reads one array and no pod.
class Replicas {
 public:
  // A pod that is new or has changed. `slot` is its node's, if it is bound to one.
  void set(const Pod& pod, Slot slot);
  void erase(PodId pod);

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  int ready() const { return ready_; }
  int ready_by(Time time) const;
  PodId newest() const { return rows_.back().pod; }

  // The `count` pods that a ReplicaSet deletes first.
  std::vector<PodId> first_to_go(int count, WorkloadId workload, const PodSpread& spread, Time now,
                                 Random& ties) const;

 private:
  struct Row {
    PodId pod;
    Slot slot = kNoSlot;
    Time since{};       // it has been Ready, or else has existed
    uint8_t stage = 0;  // one each for bound, running and Ready
    bool ready = false;
    bool erased = false;
  };

  static uint64_t rank_of(const Row& row, int neighbours, Time now);
  Row& row_of(PodId pod);

  std::vector<Row> rows_;  // the oldest first; erased ones stay until they are half of all, but never last
  int size_ = 0;
  int ready_ = 0;
};

}  // namespace scalerace::cluster
