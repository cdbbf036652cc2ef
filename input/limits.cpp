#include "input/limits.h"

#include <fmt/core.h>

namespace scalerace::limits {

void enforce(int64_t amount, int64_t limit, std::string_view what, const Location& where,
             std::string_view hint) {
  if (amount <= limit) return;
  throw InputError(where, fmt::format("{}: {} is above the limit of {}", what, amount, limit),
                   std::string(hint));
}

}  // namespace scalerace::limits
