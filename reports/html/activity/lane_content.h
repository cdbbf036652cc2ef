#pragma once

#include <string>
#include <vector>

#include "reports/html/activity/activity.h"
#include "reports/html/drawing/time_axis.h"

namespace scalerace::html {

// What one actor did within a figure's time. It points into the Activity.
struct LaneContent {
  // A slice's traffic, where some of its requests were not kept; else one request's.
  struct Load {
    Time from{};
    Time to{};
    Traffic traffic;
  };

  std::vector<const Record*> requests;  // the most important first
  std::vector<const Record*> actions;   // likewise
  std::vector<Load> loads;
  Traffic traffic;
  int64_t action_count = 0;
  bool approximate = false;  // the counts include slices that reach beyond the figure

  bool empty() const { return traffic.requests == 0 && action_count == 0; }
};

LaneContent lane_content(const Activity& activity, Actor actor, const TimeAxis& axis);

// Such as `312 requests, 280 waited for the rate limiter (up to 9.8s), 1 failed`.
std::string describe_traffic(const LaneContent& content);

}  // namespace scalerace::html
