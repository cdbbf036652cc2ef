#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scenarios/format/scenario.h"

// How times, figures and actors are put into words, alike in every report.
namespace scalerace::reports {

// Gives `1m3.5s`; with a start, the time of day in UTC, after the date if `span` is a day or more.
struct TimeFormat {
  std::optional<ClockTime> start{};
  Duration span{};

  std::string operator()(Time time) const;
};

// To three significant figures, or whole: `0.0833`, `1.25`, `1234`.
std::string format_number(double value);
std::string format_seconds(double seconds);                     // as a duration, or `infinite`
std::string format_metric(const MetricKey& key, double value);  // times as durations
std::string metric_label(const MetricKey& key);                 // such as `node-hours`

// The values that a series takes: `6 -> 3 -> 0`. Those it only passes are left out, as is the middle of many.
std::string format_path(const StepSeries& steps);

// Where a report's steps come from.
enum class StepsOf { kRun, kLogs };

// An actor as people read it. What JSON calls `operator` is no person: in a run it is the scenario's events
// and faults, and in logs a writer that no line names.
inline std::string who(Actor actor, StepsOf steps = StepsOf::kRun) {
  if (actor != actors::kOperator) return std::string(name_of(actor));
  return steps == StepsOf::kRun ? "scenario" : "unknown";
}

}  // namespace scalerace::reports
