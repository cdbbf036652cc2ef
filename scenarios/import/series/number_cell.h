#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace scalerace::series {

// A cell such as `1,5 GiB`, taken apart.
struct NumberCell {
  std::string digits;  // with its sign, points, commas and exponent
  double factor = 1;   // of its unit's prefix
  std::string unit;    // what is left of the unit

  // `.` or `,`, if the digits prove that to be the decimal mark; `1,234` proves nothing.
  std::optional<char> decimal_mark() const;
  std::optional<double> value(char decimal_mark) const;
};

std::optional<NumberCell> parse_number_cell(std::string_view text);

// Empty, `NaN`, `null` and the like.
bool says_no_value(std::string_view text);

}  // namespace scalerace::series
