#pragma once

#include <string_view>

namespace scalerace::html {

inline int occurrences_in(std::string_view page, std::string_view part) {
  int count = 0;
  for (size_t at = page.find(part); at != std::string_view::npos; at = page.find(part, at + 1)) ++count;
  return count;
}

}  // namespace scalerace::html
