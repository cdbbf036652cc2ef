#pragma once

#include <algorithm>
#include <utility>

#include "sim/time.h"

namespace scalerace::autoscaler {

// Tells whether the result of the last computation is still valid, so that a loop can skip the work. It is
// valid until an input changes or a timer runs out.
template <class Inputs>
class ResultCache {
 public:
  explicit ResultCache(bool skip_nothing) : skip_nothing_(skip_nothing) {}

  // After false, the caller must compute the result for these inputs.
  bool reuse(Inputs inputs, Time now) {
    if (now < valid_until_ && inputs == inputs_) return true;
    inputs_ = std::move(inputs);
    valid_until_ = skip_nothing_ ? kLongAgo : kNever;
    return false;
  }
  void expire_at(Time time) { valid_until_ = std::min(valid_until_, time); }
  void invalidate() { valid_until_ = kLongAgo; }
  bool invalidated() const { return valid_until_ == kLongAgo; }

 private:
  bool skip_nothing_;
  Inputs inputs_{};
  Time valid_until_ = kLongAgo;
};

}  // namespace scalerace::autoscaler
