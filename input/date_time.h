#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "sim/time.h"

// Dates and times, for scenarios, logs and series alike. The `take` functions remove what they read from the
// front of `text`, and leave it alone if they read nothing. They run for every line of a log, for which the
// date library's streams are too slow, so only the calendar comes from a library.
namespace scalerace {

using ClockTime = std::chrono::sys_time<Duration>;

// The time since 1970; empty if there is no such day.
std::optional<Duration> midnight_of(int year, int month, int day);

// `9:05`, `21:40:03` or `21:40:03.5`: the time since midnight.
enum class Seconds { kRequired, kOptional };
std::optional<Duration> take_time_of_day(std::string_view& text, Seconds seconds = Seconds::kRequired);

// `Z`, `+01:00`, `-0800` or `+1`: how far the zone is ahead of UTC.
std::optional<Duration> take_offset(std::string_view& text);

struct DateTime {
  Duration time{};  // since 1970, as if in UTC where there is no zone
  bool has_zone = false;
};

// `2024-12-14T21:40:03.5Z`, `2024-12-14 21:40:03` or `2024/12/14 21:40:03,5 +0100`.
std::optional<DateTime> take_date_time(std::string_view& text);

// A whole text of that form.
std::optional<ClockTime> parse_rfc3339(std::string_view text);
std::string format_rfc3339(ClockTime time);  // in UTC, with a fraction only if there is one

}  // namespace scalerace
