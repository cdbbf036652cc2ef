#include <algorithm>
#include <utility>

#include "cli/command.h"
#include "input/text.h"
#include "library/guarded_policy.h"
#include "reports/document/shell.h"
#include "scalerace/command_line.h"

namespace scalerace {

int run_command_line(int argc, const char* const* argv, std::vector<NamedPolicy> policies) {
  std::vector<NamedPolicy> added;
  for (NamedPolicy& policy : policies) add_guarded(std::move(policy), added);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  // Only this program knows the added policies, so a command that replays one must name it.
  for (const NamedPolicy& policy : added) {
    const auto names_it = [&](const std::string& argument) { return contains(argument, policy.name); };
    if (std::ranges::any_of(arguments, names_it)) reports::set_program_name(argv[0]);
  }
  return static_cast<int>(cli::run_program(arguments, added));
}

}  // namespace scalerace
