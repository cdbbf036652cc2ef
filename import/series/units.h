#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scalerace::series {

struct Unit {
  // `kMultiple` is a bare prefix, such as `K`. `kOther` is known, but is none of these, as a rate is.
  enum class Kind : uint8_t { kUnknown, kMultiple, kBytes, kCores, kCount, kTime, kPercent, kOther };

  std::string name;  // as written
  Kind kind = Kind::kUnknown;
  double factor = 1;  // to bytes, cores or seconds
};

// Case counts only where it matters, as in `m` and `M`.
Unit unit_named(std::string_view name);

// A column's heading, taken apart: `web (MiB)`, `web [GB]`, `memory_mib`, `memoryMiB`, `cpu %`,
// `memory GB used` or `millicores`.
struct Heading {
  std::string stem;          // without the unit
  std::optional<Unit> unit;  // one of an unknown kind only from brackets
  bool in_brackets = false;
};

// With plain brackets and spaces in place of full-width and no-break ones.
std::string plain_heading(std::string_view text);

Heading parse_heading(std::string_view written);

}  // namespace scalerace::series
