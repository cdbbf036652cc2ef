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

}  // namespace scalerace::series
