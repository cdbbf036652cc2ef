#pragma once

#include <cstdint>
#include <string_view>

namespace scalerace {

struct JsonSize {
  int64_t depth = 0;
  int64_t values = 0;
  int64_t fields = 0;   // of the largest object
  size_t error_at = 0;  // the byte of a syntax error, from 1
};

// Measures the first value of a text without keeping it, up to its first syntax error or until it passes
// `most`. It is for refusing what would be too costly to parse: the parser's own callback takes quadratic
// time.
JsonSize measure_json(std::string_view text, const JsonSize& most);

}  // namespace scalerace
