#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scenarios/format/expectation.h"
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

// The time that 1 of a metric stands for; empty for a count or a cost.
std::optional<Duration> unit_of(Metric metric);

// A number or, if there is a `unit`, also a duration as so many of it: `90m` is 1.5 hours.
std::optional<double> parse_amount(std::string_view text, std::optional<Duration> unit);

// `>= 3`, `<2m`, or a bare amount, which means `==`. Throws InputError at `where`.
Comparison parse_comparison(std::string_view text, const Location& where, std::optional<Duration> unit = 1s);
std::string to_string(const Comparison& comparison);  // `< 120`

// `pendingP99 < 2m`. Throws InputError at `where`.
std::pair<Metric, Comparison> parse_requirement(std::string_view text, const Location& where);

// The argument of `option`, split at its first `=`. Throws InputError.
Override parse_override(std::string_view text, std::string_view option = "--set");

// RFC 3339: `2024-12-14T21:39:00Z`, with a fraction or an offset, or a space for the `T`. Without a zone,
// UTC.
std::optional<ClockTime> parse_rfc3339(std::string_view text);
std::string format_rfc3339(ClockTime time);  // in UTC, with a fraction only if there is one

}  // namespace scalerace
