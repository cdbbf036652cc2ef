#include "input/words.h"

#include <fmt/format.h>

namespace scalerace {

std::string count_of(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string list_of(const std::vector<std::string>& names, size_t most) {
  if (names.size() < 2) return names.empty() ? "" : names.front();
  // "and 1 more" would be no shorter than the name.
  const bool whole = names.size() <= most + 1;
  const auto last = whole ? names.end() - 1 : names.begin() + static_cast<std::ptrdiff_t>(most);
  return fmt::format("{} and {}", fmt::join(names.begin(), last, ", "),
                     whole ? names.back() : fmt::format("{} more", names.size() - most));
}

bool begins_ci_command(std::string_view text) {
  if (!text.starts_with("##")) return false;
  const size_t after_name = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 2);
  return after_name != std::string_view::npos && text[after_name] == '[';
}

}  // namespace scalerace
