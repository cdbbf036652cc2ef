#pragma once

#include <map>

#include "sim/ensure.h"
#include "sim/time.h"

namespace scalerace::autoscaler {

// The unschedulable pods of one class. They differ only in age, and are made in batches, so they are
// kept as a count for each time of creation.
class WaitingPods {
 public:
  void count(Time created, int sign) {
    size_ += sign;
    ensure(size_ >= 0, "only a pod that was counted is taken off the count");
    if ((batches_[created] += sign) == 0) batches_.erase(created);
  }

  int size() const { return size_; }

  // Of the pod that has that many older ones.
  Time creation_after(int older) const {
    for (const auto& [created, pods] : batches_) {
      if ((older -= pods) < 0) return created;
    }
    return kNever;
  }

  int created_before(Time time) const {
    int pods = size_;
    for (auto batch = batches_.lower_bound(time); batch != batches_.end(); ++batch) pods -= batch->second;
    return pods;
  }

 private:
  std::map<Time, int> batches_;
  int size_ = 0;
};

}  // namespace scalerace::autoscaler
