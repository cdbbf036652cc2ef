#pragma once

#include <functional>
#include <string>
#include <vector>

#include "running/policy_choice.h"

namespace scalerace::cli {

enum class Exit {
  kClean = 0,
  kFound = 1,  // a violation, a failed case, a change for the worse
  kBadInput = 2,
  kFault = 3,
  kInterrupted = 130,
};

struct Option {
  std::string name;   // `--seed`, `-f,--filename`, or `SCENARIO` for a positional argument
  std::string value;  // its name in the help, such as `N`; empty for a flag or a positional argument
  std::string help;
  std::function<void(const std::string&)> take;  // called for each value; it may throw InputError
  bool repeats = false;
  bool required = false;
  std::vector<std::string> choices{};  // what the value may be; anything if empty

  bool positional() const { return !name.starts_with('-'); }
};

// Those that the parser answers itself.
inline Option help_option() { return {"-h,--help", "", "Print this help"}; }
inline Option version_option() { return {"--version", "", "Print the version"}; }

// The parser, the help, the completions and the man page all come from this.
struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;  // whole command lines
  std::vector<Option> options;
  // Exit::kInterrupted says that it was interrupted and printed no result.
  std::function<Exit()> run;
};

struct Arguments;

// In the order of the help. Their options write into `given`, which they read when they run.
std::vector<Command> all_commands(Arguments& given);

// Returns the command that the arguments name, having given it its options; or null, having printed the
// help or the version. Throws InputError.
const Command* parse(const std::vector<Command>& commands, std::vector<std::string> arguments);

// All that `scalerace ARGUMENTS` does. It reports every error, and throws none.
Exit run_program(const std::vector<std::string>& arguments, const std::vector<NamedPolicy>& added = {});

}  // namespace scalerace::cli
