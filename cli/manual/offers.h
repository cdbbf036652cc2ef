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

// Each command's, with the --help that the parser adds.
std::vector<Usage> all_usages();

// `-f` and `--filename`.
std::vector<std::string> spellings(const Option& option);

}  // namespace scalerace::cli
