#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "models/objects/api_objects.h"

namespace scalerace::cluster {

// A StatefulSet's pods by ordinal. A terminating pod still holds its own.
class Ordinals {
 public:
  // A pod that is new or has changed, or with `gone` one that is no more.
  void set(const Pod& pod, bool gone) {
    for (; unused_from_ <= pod.ordinal; ++unused_from_) vacant_.insert(unused_from_);
    unhealthy_.erase(pod.ordinal);
    if (gone) {
      pods_.erase(pod.ordinal);
      vacant_.insert(pod.ordinal);
      return;
    }
    pods_[pod.ordinal] = pod.id;
    vacant_.erase(pod.ordinal);
    if (!pod.ready || pod.terminating()) unhealthy_.insert(pod.ordinal);
  }

  const std::map<int, PodId>& pods() const { return pods_; }
  // The lowest ordinal from `from` on that has no pod.
  int first_vacant(int from = 0) const {
    const auto found = vacant_.lower_bound(from);
    return found != vacant_.end() ? *found : std::max(from, unused_from_);
  }
  // The same for a pod that terminates or is not Ready. kNone if there is none.
  int first_unhealthy(int from = 0) const {
    const auto found = unhealthy_.lower_bound(from);
    return found != unhealthy_.end() ? *found : kNone;
  }

  static constexpr int kNone = std::numeric_limits<int>::max();

 private:
  std::map<int, PodId> pods_;
  std::set<int> vacant_;  // below `unused_from_`
  std::set<int> unhealthy_;
  int unused_from_ = 0;
};

}  // namespace scalerace::cluster
