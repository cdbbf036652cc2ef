#pragma once

#include <cstdint>
#include <string>

#include "sim/enum_names.h"

namespace scalerace::logs {

// Where a line stands.
struct Source {
  int file = 0;  // position among the files that were read
  int64_t line = 0;

  auto operator<=>(const Source&) const = default;
};

struct FileSummary {
  std::string name;
  int64_t lines = 0;
  int64_t used = 0;    // lines that tell something about scaling
  int64_t unread = 0;  // lines in no known form
};

struct UnreadLine {
  Source source;
  std::string text;  // its beginning
};

// Whether the lines prove it, or it is only their likeliest explanation.
enum class Evidence : uint8_t { kSeen, kSuspected };
constexpr auto enum_names(Evidence) { return std::array{"seen", "suspected"}; }

}  // namespace scalerace::logs
