#include "cli/parser/typos.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/manual/offers.h"
#include "input/suggest.h"

namespace scalerace::cli {
namespace {

std::string help_mend(const Usage& usage) {
  return fmt::format("See `scalerace {}{}--help`.", usage.name, usage.name.empty() ? "" : " ");
}

const Option* option_named(const Usage& usage, const std::string& name) {
  const auto found = std::ranges::find_if(usage.options, [&](const Option& option) {
    return !option.positional() && std::ranges::count(spellings(option), name) > 0;
  });
  return found == usage.options.end() ? nullptr : &*found;
}

std::string unknown_option_mend(const Usage& usage, const std::string& name) {
  const Option* format = option_named(usage, "--format");
  const std::string bare = name.substr(std::min(name.find_first_not_of('-'), name.size()));
  if (format != nullptr && std::ranges::count(format->choices, bare) > 0) {
    return fmt::format("Did you mean `--format {}`?", bare);
  }
  if (format != nullptr && (name == "-o" || name == "--output")) {
    return "Choose a format as in `--format json`, and send the result to a file with `>`.";
  }
  std::vector<std::string> names{"--help"};
  for (const Option& option : usage.options) {
    if (!option.positional()) names.push_back(spellings(option).back());
  }
  if (nearest_name(name, names)) return suggest_name(name, names);
  // The controllers' flags have several words, and this program's have mostly one.
  if (option_named(usage, "--set") != nullptr && bare.find('-') != std::string::npos) {
    return "A controller's flag is set as in `--set autoscaler.flags.NAME=VALUE`. " + help_mend(usage);
  }
  return help_mend(usage);
}

// A glob gives an option several values, of which it takes one.
std::string stray_word_mend(const Usage& usage, const std::vector<std::string>& arguments,
                            const std::string& word) {
  const auto before = std::ranges::find(arguments.rbegin(), arguments.rend(), word);
  const auto name = std::find_if(before, arguments.rend(), [](const std::string& one) {
    return one.size() > 1 && one.starts_with('-');
  });
  const Option* option = name == arguments.rend() ? nullptr : option_named(usage, *name);
  if (option == nullptr || !option->repeats) return help_mend(usage);
  const bool takes_folder = offer_for(*option).paths == Offer::Paths::kFiles;
  return fmt::format("Each value needs its own {}{}.", *name, takes_folder ? "; or name their folder" : "");
}

}  // namespace

void require_values(const Usage& usage, const std::vector<std::string>& arguments) {
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    const Option* option = option_named(usage, *word);
    if (option == nullptr || option->value.empty()) continue;
    const auto next = std::next(word);
    if (next != arguments.end() && option_named(usage, next->substr(0, next->find('='))) == nullptr) continue;
    throw InputError({}, *word + " needs a value", fmt::format("Write {} {}.", *word, option->value));
  }
}

void refuse_repeat(const std::string& command, const Option& option) {
  const bool compares = command == "run" && option.name == "--policy";
  throw InputError({}, option.name + " is given more than once",
                   compares ? "Use `scalerace compare` for several policies, or write a+b to apply b over a."
                            : "Give it once.");
}

void refuse_arguments(const Usage& usage, const std::vector<std::string>& arguments,
                      const std::vector<std::string>& extra, const std::string& cause) {
  if (extra.empty()) throw InputError({}, cause, help_mend(usage));
  const std::string& word = extra.front();
  if (!word.starts_with('-') || word == "-" || usage.name.empty()) {
    throw InputError({}, backticked(word) + " is not expected here", stray_word_mend(usage, arguments, word));
  }
  const std::string name = word.substr(0, word.find('='));
  throw InputError({}, fmt::format("`{}` has no option {}", usage.name, backticked(name)),
                   unknown_option_mend(usage, name));
}

}  // namespace scalerace::cli
