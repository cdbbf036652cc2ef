#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace scalerace {

// A file scenarios/examples/SECTION/NAME.yaml, compiled in.
struct Example {
  std::string_view name;
  std::string_view section;
  std::string_view text;

  // Its `description` field.
  std::string description() const;
};

// By section, then name.
const std::vector<Example>& examples();
const Example* find_example(std::string_view name);

// A hint for a name that is none of them.
std::string suggest_example(std::string_view typed);

// Throws an InputError with the nearest name if there is none.
const Example& example_named(std::string_view name);

}  // namespace scalerace
