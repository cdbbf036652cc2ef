#pragma once

#include "sim/time.h"

namespace scalerace::api {

struct Settings {
  Delay latency{10ms, 50ms};   // a request's round trip; it commits at the midpoint
  Delay watch_lag{2ms, 30ms};  // from a commit to a watcher's cache
};

// A client's token bucket. As in client-go, a negative rate means no limit, and 0 means these defaults.
struct RateLimit {
  double qps = 5;
  int burst = 10;
};

}  // namespace scalerace::api
