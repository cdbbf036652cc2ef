#include "analysis/explain/moment.h"

namespace scalerace::explain {
namespace {

// The inverse of format_rounded.
Moment moment_since_start(Time time) {
  const auto step_at = [](Time at) -> Duration {
    if (at < 1s) return 1ms;
    return at < 10min ? 100ms : 1000ms;
  };
  if (time % step_at(time) != 0s) return {time, time};
  return {time - step_at(time - 1us) / 2, time + step_at(time) / 2 - 1us};
}

// A clock time is rounded to tenths, with ties to the even one. Beside a date, the tenths are then cut off.
Moment moment_on_clock(Time time, ClockTime start, bool dated) {
  const Duration clock = (start + time).time_since_epoch();
  if (clock % (dated ? 1000ms : 100ms) != 0s) return {time, time};
  if (dated) return {time - 50ms, time + 950ms - 1us};
  const Duration half = clock % 200ms == 0s ? Duration(50ms) : 50ms - 1us;
  return {time - half, time + half};
}

}  // namespace

Moment moment_of(Time time, const Scenario& scenario) {
  if (!scenario.start) return moment_since_start(time);
  return moment_on_clock(time, *scenario.start, scenario.duration >= 24h);
}

}  // namespace scalerace::explain
