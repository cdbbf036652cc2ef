#include "scalerace/command_line.h"

#include <utility>

#include "cli/program.h"
#include "library/guarded_policy.h"

namespace scalerace {

int run_command_line(int argc, const char* const* argv, std::vector<NamedPolicy> policies) {
  std::vector<NamedPolicy> added;
  for (NamedPolicy& policy : policies) add_guarded(std::move(policy), added);
  return static_cast<int>(cli::run_program({argv + 1, argv + argc}, added));
}

}  // namespace scalerace
