#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scalerace {

// Any range of strings, as the functions below take it.
class NameList {
 public:
  template <class Range>
  NameList(const Range& names) : names_(std::begin(names), std::end(names)) {}

  const std::vector<std::string_view>& names() const { return names_; }

 private:
  std::vector<std::string_view> names_;
};

// The name that `typed` is most likely a typo for, if any is near. Case, `-` and `_` do not count.
std::optional<std::string> nearest_name(std::string_view typed, const NameList& known);

// The same, else one that overlaps it, as `min` does `minSize`.
std::optional<std::string> likely_name(std::string_view typed, const NameList& known);

// A hint: "Did you mean `NEAREST`?", else "Use one of: ..." with the first few.
std::string suggest_name(std::string_view typed, const NameList& known);

// Users' text for a message: in backticks, cut short if long, with control characters escaped.
std::string backticked(std::string_view text);

}  // namespace scalerace
