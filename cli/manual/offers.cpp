#include "cli/manual/offers.h"

#include <functional>

#include "analysis/explore/faults.h"
#include "cli/options.h"
#include "input/text.h"
#include "policies/registry.h"
#include "scenarios/format/examples.h"

namespace scalerace::cli {
namespace {

template <class Items, class Name>
std::vector<std::string> offered_names(const Items& items, Name name) {
  std::vector<std::string> names;
  for (const auto& item : items) names.emplace_back(std::invoke(name, item));
  return names;
}

}  // namespace

// The name that the help gives a value says what kind of thing it is.
Offer offer_for(const Option& option) {
  if (!option.choices.empty()) return {option.choices};
  const std::string& value = option.positional() ? option.name : option.value;
  if (option.positional() && is_one_of(value, {"SCENARIO", "PATH"}))
    return {offered_names(examples(), &Example::name), Offer::Paths::kFiles};
  if (option.positional() && value == "NAME") return {offered_names(examples(), &Example::name)};
  if (is_one_of(value, {"FILE", "PATH", "MANIFEST", "LOG"})) return {.paths = Offer::Paths::kFiles};
  if (value == "DIR") return {.paths = Offer::Paths::kFolders};
  if (value == "P")
    return {.words = offered_names(policies::built_in(), &policies::BuiltIn::name), .joiner = "+"};
  if (value == "KIND,...")
    return {.words = offered_names(explore::kFaultKinds, name_of<EventKind>), .joiner = ","};
  return {};
}

std::vector<Command> documented_commands() {
  static Arguments unused;
  std::vector<Command> commands = all_commands(unused);
  for (Command& command : commands) command.options.push_back(help_option());
  return commands;
}

std::vector<std::string> spellings(const Option& option) {
  const auto parts = split(option.name, ',');
  return {parts.begin(), parts.end()};
}

}  // namespace scalerace::cli
