#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/time.h"

namespace scalerace::series {

// What the heading of a time column says about its cells.
struct TimeHeading {
  std::optional<double> seconds;  // that a plain number counts: `t (min)`, `hours`, `elapsed_ms`
  bool says_date = false;         // `date`, `yyyymmddhh`
  bool says_epoch = false;
  Duration zone{};      // of times without their own: `Time (UTC+2)`
  std::string unknown;  // what may be a unit or a zone, but is not understood
};

TimeHeading parse_time_heading(std::string_view text);

// How surely a heading names the time column: 2 for `Time (UTC)`, 1 for `hours`, 0 for not at all.
int time_heading_rank(std::string_view text);

// What a cell can mean as a time. `01/02/2024` has two meanings; the file's other rows decide.
struct TimeCell {
  enum class Form { kCalendar, kEpoch, kOffset };

  Form form = Form::kCalendar;
  std::optional<Duration> day_first;
  std::optional<Duration> month_first;
  bool may_be_date = false;  // an epoch time such as `2024121408`
};

// A date, with or without a time of day and a zone (else UTC); seconds to nanoseconds since 1970; or an
// offset from time 0, as a duration or as a number of the heading's unit (else seconds).
std::optional<TimeCell> parse_time_cell(std::string_view text, const TimeHeading& heading = {});

// `utc`, `+01:00` or `gmt-5`, in lower case: how far it is ahead of UTC.
std::optional<Duration> zone_offset(std::string_view text);

}  // namespace scalerace::series
