#include "scenarios/format/examples.h"

#include <fmt/core.h>

#include <algorithm>

#include "input/suggest.h"
#include "input/text.h"
#include "input/yaml_reader.h"

namespace scalerace {

std::string Example::description() const {
  return std::string(trimmed(parse_yaml(text, std::string(name))["description"].text()));
}

const std::vector<Example>& examples() {
  static const std::vector<Example> all = {
#include "built_in_examples.inc"
  };
  return all;
}

const Example* find_example(std::string_view name) {
  const auto found = std::ranges::find(examples(), name, &Example::name);
  return found == examples().end() ? nullptr : &*found;
}

std::string suggest_example(std::string_view typed) {
  const std::optional<std::string> likely = likely_name(typed, {examples(), &Example::name});
  return likely ? fmt::format("Did you mean the example `{}`?", *likely)
                : "`scalerace examples` lists the built-in ones.";
}

const Example& example_named(std::string_view name) {
  if (const Example* example = find_example(name)) return *example;
  throw InputError({}, fmt::format("there is no built-in example {}", backticked(name)),
                   suggest_example(name));
}

}  // namespace scalerace
