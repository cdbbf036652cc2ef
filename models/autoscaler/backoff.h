#pragma once

#include <algorithm>

#include "models/autoscaler/settings.h"

namespace scalerace::autoscaler {

// How long a group is left alone after a failed scale-up.
class Backoff {
 public:
  // Upstream: exponentialBackoff.Backoff.
  // It doubles only if the last one had run out.
  void start(Time now, const Flags& flags) {
    if (now - failed_ > flags.backoff_reset_timeout || length_ == 0s) {
      length_ = flags.initial_backoff;
    } else if (until_ < now) {
      length_ = std::min(2 * length_, flags.max_backoff);
    }
    failed_ = now;
    until_ = now + length_;
  }

  bool active(Time now) const { return until_ > now; }
  Time until() const { return until_; }

 private:
  Duration length_{};
  Time failed_ = kLongAgo;
  Time until_ = kLongAgo;
};

}  // namespace scalerace::autoscaler
