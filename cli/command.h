#pragma once

#include <functional>
#include <memory>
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

// All that the parser, the help, the completions and the man page know of a command.
struct Usage {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;  // whole command lines
  std::vector<Option> options;
};

class Command {
 public:
  virtual ~Command() = default;
  // The options write into this command.
  virtual Usage usage() = 0;
  // Exit::kInterrupted says that it was interrupted and printed no result.
  virtual Exit run() = 0;

  // Lets the command know the policies that a library user adds.
  void add_policies(std::vector<NamedPolicy> policies) { policies_.added = std::move(policies); }

 protected:
  PolicyChoice policies_;
};

// In the order of the help.
std::vector<std::unique_ptr<Command>> all_commands();

}  // namespace scalerace::cli
