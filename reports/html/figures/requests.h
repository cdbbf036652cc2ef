#pragma once

#include <cstddef>

#include "reports/html/activity/lane_content.h"
#include "reports/html/activity/run_view.h"
#include "reports/html/drawing/canvas.h"

namespace scalerace::html {

// One bar: the wait for a token, the time under way, a notch at the commit, and a cross if the reply is an
// error.
void draw_request(Canvas& canvas, const Record& request, double y, const TimeAxis& axis,
                  std::string_view tip);

struct RequestRows {
  double height = 0;
  int64_t folded = 0;  // requests that have no bar
};

// Up to `most` bars, in rows. If that is not all, a histogram of all follows.
RequestRows draw_requests(Canvas& canvas, const LaneContent& content, size_t most, double top,
                          const RunView& run, const TimeAxis& axis);

}  // namespace scalerace::html
