#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/date_time.h"

// The small notations that files and options share.
namespace scalerace {

// Without the spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

std::string lower_case(std::string_view text);  // of its ASCII letters

// The parts between separators, each trimmed.
std::vector<std::string_view> split(std::string_view text, char separator);

// A whole text as a finite number, such as `3`, `-0.5` or `1e3`.
std::optional<double> parse_number(std::string_view text);

}  // namespace scalerace
