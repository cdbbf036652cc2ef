#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace scalerace {

// The release number of a modelled program.
struct Version {
  int major = 0;
  int minor = 0;
  int patch = 0;

  auto operator<=>(const Version&) const = default;
};

// Reads `1.30.1` or `v1.30.1`. In `1.30` the patch is `missing_patch`.
std::optional<Version> parse_version(std::string_view text, int missing_patch = 0);

std::string to_string(Version version);

}  // namespace scalerace
