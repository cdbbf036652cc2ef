#pragma once

#include <cstdint>
#include <string_view>

namespace scalerace {

struct JsonSize {
  int64_t depth = 0;
  int64_t values = 0;
  int64_t fields = 0;  // of the largest object
};

// Measures a text without keeping it, up to its first syntax error or until it passes `most`. It is for
// refusing what would be too costly to parse: the parser's own callback takes quadratic time.
JsonSize measure_json(std::string_view text, const JsonSize& most);

}  // namespace scalerace
