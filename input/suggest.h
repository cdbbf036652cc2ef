#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scalerace {

// Any range of strings, or of things that have a `name`, as the functions below take it.
struct NameList : std::vector<std::string_view> {
  template <class Range, class Name = std::identity>
  NameList(const Range& range, Name name = {}) {
    for (const auto& item : range) emplace_back(std::invoke(name, item));
  }
};

// The name that `typed` is most likely a typo for, if any is near. Case, `-` and `_` do not count.
std::optional<std::string> nearest_name(std::string_view typed, const NameList& known);

// The same, else the shortest that overlaps it, as `min` does `minSize`.
std::optional<std::string> likely_name(std::string_view typed, const NameList& known);

// A hint: "Did you mean `NEAREST`?", else "Use one of: ..." with the first few.
std::string suggest_name(std::string_view typed, const NameList& known);

// Users' text for a message: in backticks, cut short if long, with control characters escaped.
std::string backticked(std::string_view text);

}  // namespace scalerace
