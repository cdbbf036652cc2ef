#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "import/series/units.h"

namespace scalerace::series {

// A cell such as `1,5 GiB`, taken apart.
struct NumberCell {
  std::string digits;  // with its sign, points, commas and exponent
  Unit unit;           // without a name if it has none
  std::string base;    // the unit without its prefix, which all cells of a series share

  // `.` or `,`, if the digits prove that to be the decimal mark; `1,234` proves nothing.
  std::optional<char> decimal_mark() const;
  std::optional<double> value(char decimal_mark) const;
};

std::optional<NumberCell> parse_number_cell(std::string_view text);

// Empty, `NaN`, `null`, `∞` and the like.
bool says_no_value(std::string_view text);

}  // namespace scalerace::series
