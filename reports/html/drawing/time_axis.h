#pragma once

#include <algorithm>

#include "reports/document/words.h"

namespace scalerace::html {

// The stretch of time that a figure shows.
struct TimeAxis {
  Time from{};
  Time to{};
  reports::TimeFormat format{};

  Duration span() const { return std::max<Duration>(to - from, 1ms); }
  bool holds(Time time) const { return time >= from && time <= to; }
  bool meets(Time start, Time end) const { return end >= from && start <= to; }
  // From 0 to 1 for the times that it holds.
  double share(Time time) const { return to_seconds(time - from) / to_seconds(span()); }
  // Likewise, but a time outside is at the nearer edge.
  double x(Time time) const { return std::clamp(share(time), 0.0, 1.0); }
};

}  // namespace scalerace::html
