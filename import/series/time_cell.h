#pragma once

#include <optional>
#include <string_view>

#include "import/series/time_heading.h"
#include "sim/time.h"

namespace scalerace::series {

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
