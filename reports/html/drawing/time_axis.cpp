#include "reports/html/drawing/time_axis.h"

#include <array>
#include <string>
#include <vector>

#include "reports/html/drawing/canvas.h"

namespace scalerace::html {
namespace {

constexpr int kMostTicks = 14;

Duration tick_step(Duration span) {
  constexpr std::array<Duration, 16> kSteps{100ms, 500ms, 1s,   2s,    5s,    10s, 15s, 30s,
                                            1min,  2min,  5min, 15min, 30min, 1h,  3h,  6h};
  for (const Duration step : kSteps) {
    if (span / step <= kMostTicks) return step;
  }
  Duration step = 12h;
  while (span / step > kMostTicks) step *= 2;
  return step;
}

// Without the tenths of a clock time, where the step makes them all zero.
std::string tick_label(const TimeAxis& axis, Time time, Duration step) {
  std::string label = axis.format(time);
  if (step >= 1s && label.ends_with(".0")) label.resize(label.size() - 2);
  return label;
}

}  // namespace

Markup draw_ticks(const TimeAxis& axis) {
  constexpr double kHeight = 22;
  const Duration step = tick_step(axis.span());
  // With a start it is the clock times that are round.
  const Duration offset = axis.format.start ? axis.format.start->time_since_epoch() % (4 * step) : 0s;
  std::vector<int64_t> ticks;
  double widest = 0;
  for (int64_t tick = (axis.from + offset + step - 1us) / step; tick * step - offset <= axis.to; ++tick) {
    ticks.push_back(tick);
    widest = std::max(widest, text_width(tick_label(axis, tick * step - offset, step)));
  }
  Canvas canvas;
  for (const int64_t tick : ticks) {
    const Time time = tick * step - offset;

    // On a narrow page only every second or fourth is labelled.
    int every = 1;
    while (every < 4 && tick % (int64_t{2} * every) == 0) every *= 2;
    const double apart = to_seconds(step * every) / to_seconds(axis.span());
    canvas.label({axis.x(time), 15, tick_label(axis, time, step), "tick", Anchor::kStart,
                  (widest + 12) / apart, true});
  }
  return Markup().add("<div class='axis'>{}</div>", canvas.svg(kHeight, "Time"));
}

}  // namespace scalerace::html
