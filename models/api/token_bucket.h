#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "models/api/settings.h"

namespace scalerace::api {

// client-go's rate limiter: a request takes its token on arrival, even on credit, and waits off the debt.
class TokenBucket {
 public:
  explicit TokenBucket(RateLimit limit)
      : interval_(limit.qps < 0 ? 0 : std::llround(1e6 / (limit.qps == 0 ? RateLimit().qps : limit.qps))),
        depth_(interval_ * (limit.burst == 0 ? RateLimit().burst : limit.burst)) {}

  // When the request may go. If that is past the deadline, it fails at once and takes no token.
  std::optional<Time> reserve(Time now, Time deadline = kNever) {
    const Time full_at = std::max(full_at_, now) + interval_;
    const Time go = std::max(now, full_at - depth_);
    if (go > deadline) return std::nullopt;
    full_at_ = full_at;
    return go;
  }

  // When a request would go.
  Time next_turn(Time now) const { return std::max(now, std::max(full_at_, now) + interval_ - depth_); }

 private:
  Duration interval_;
  Duration depth_;
  Time full_at_{};  // when the bucket would be full again; this one time is its whole state
};

}  // namespace scalerace::api
