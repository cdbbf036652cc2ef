#include "cli/command.h"

namespace scalerace::cli {

// The list both declares and registers each command, so that a new one is its own file and one line here.
// clang-format off
#define SCALERACE_COMMANDS(COMMAND) \
  COMMAND(make_run)                 \
  COMMAND(make_compare)             \
  COMMAND(make_test)                \
  COMMAND(make_explore)             \
  COMMAND(make_explain)             \
  COMMAND(make_diff)                \
  COMMAND(make_sweep)               \
  COMMAND(make_merge)               \
  COMMAND(make_timeline)            \
  COMMAND(make_examples)            \
  COMMAND(make_show)                \
  COMMAND(make_schema)              \
  COMMAND(make_completion)          \
  COMMAND(make_man)
// clang-format on

#define SCALERACE_DECLARE(make) std::unique_ptr<Command> make();
#define SCALERACE_ADD(make) commands.push_back(make());

SCALERACE_COMMANDS(SCALERACE_DECLARE)

std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  SCALERACE_COMMANDS(SCALERACE_ADD)
  return commands;
}

}  // namespace scalerace::cli
