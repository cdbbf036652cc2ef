#include "sim/version.h"

#include <fmt/core.h>

#include <charconv>

namespace scalerace {

std::optional<Version> parse_version(std::string_view text, int missing_patch) {
  if (text.starts_with('v')) text.remove_prefix(1);
  Version version{.patch = missing_patch};
  for (int* part : {&version.major, &version.minor, &version.patch}) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *part);
    if (error != std::errc() || *part < 0) return std::nullopt;
    text.remove_prefix(static_cast<size_t>(end - text.data()));
    if (text.empty() && part != &version.major) return version;
    if (!text.starts_with('.')) return std::nullopt;
    text.remove_prefix(1);
  }
  return std::nullopt;
}

std::string to_string(Version version) {
  return fmt::format("{}.{}.{}", version.major, version.minor, version.patch);
}

}  // namespace scalerace
