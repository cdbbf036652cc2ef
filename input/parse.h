#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/time.h"

// The small notations that files and options share.
namespace scalerace {

using ClockTime = std::chrono::sys_time<Duration>;

// Without the spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

std::string lower_case(std::string_view text);  // of its ASCII letters

// The parts between separators, each trimmed.
std::vector<std::string_view> split(std::string_view text, char separator);

// A whole text as a finite number, such as `3`, `-0.5` or `1e3`.
std::optional<double> parse_number(std::string_view text);

// RFC 3339: `2024-12-14T21:39:00Z`, with a fraction or an offset, or a space for the `T`. Without a zone,
// UTC.
std::optional<ClockTime> parse_rfc3339(std::string_view text);
std::string format_rfc3339(ClockTime time);  // in UTC, with a fraction only if there is one

}  // namespace scalerace
