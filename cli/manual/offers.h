#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

// What the completions and the man page read from the commands' definitions.
namespace scalerace::cli {

// What a shell may offer as an option's value.
struct Offer {
  enum class Paths { kNone, kFiles, kFolders };

  std::vector<std::string> words{};
  Paths paths = Paths::kNone;
  std::string joiner{};  // if the value is a list of the words
};

Offer offer_for(const Option& option);

// Each has the --help that the parser adds. They are not to be parsed or run.
std::vector<Command> documented_commands();

// `-f` and `--filename`.
std::vector<std::string> spellings(const Option& option);

// Each script is whole in itself: it never runs the program.
std::string bash_completion(const std::vector<Command>& commands);
std::string fish_completion(const std::vector<Command>& commands);
std::string zsh_completion(const std::vector<Command>& commands);

}  // namespace scalerace::cli
