#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "input/date_time.h"

namespace scalerace::logs {

// How much a line tells of its time.
enum class Clock : uint8_t {
  kUtc,       // since 1970
  kLocal,     // likewise, but in a zone that is not given
  kYearless,  // klog's: as if in kLeapYear, and in a zone that is not given
  kAge,       // negative, counted back from when the events were listed
};

constexpr bool gives_year(Clock clock) { return clock == Clock::kUtc || clock == Clock::kLocal; }

constexpr int kLeapYear = 2000;

struct Stamp {
  Duration time{};
  Clock clock = Clock::kUtc;
};

// Each of these removes what it reads from the front of `text`, and leaves it alone if it reads nothing.

// `2024-12-14T21:40:03.5Z`, `2024-12-14 21:40:03`, `2024/12/14 21:40:03,5 +0100`.
std::optional<Stamp> take_dated_stamp(std::string_view& text);
// Seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their size.
std::optional<Stamp> take_epoch(std::string_view& text);
// `1214 21:40:03.859266`, as it follows klog's severity.
std::optional<Stamp> take_klog_time(std::string_view& text);

// A date and time, or an epoch.
std::optional<Stamp> parse_stamp(std::string_view text);

// Empty for 29 February of a common year.
std::optional<Duration> in_year(Duration yearless, std::chrono::year year);
std::chrono::year_month_day date_of(Duration since_1970);

// The message's own time, which is the more exact, with the year and zone of the wrapper around it.
Stamp complete(Stamp inner, Stamp wrapper);

}  // namespace scalerace::logs
