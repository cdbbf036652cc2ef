#include "cli/command.h"

namespace scalerace::cli {

// The list both declares and registers each command, so that a new one is its own file and one line here.
// clang-format off
#define SCALERACE_COMMANDS(COMMAND) \
  COMMAND(make_drill)               \
  COMMAND(make_run)                 \
  COMMAND(make_compare)             \
  COMMAND(make_test)                \
  COMMAND(make_explore)             \
  COMMAND(make_explain)             \
  COMMAND(make_diff)                \
  COMMAND(make_sweep)               \
  COMMAND(make_merge)               \
  COMMAND(make_timeline)            \
  COMMAND(make_prevent)             \
  COMMAND(make_record)              \
  COMMAND(make_examples)            \
  COMMAND(make_show)                \
  COMMAND(make_schema)              \
  COMMAND(make_completion)          \
  COMMAND(make_man)
// clang-format on

#define SCALERACE_DECLARE(make) Command make(Arguments& given);
#define SCALERACE_MAKE(make) make(given),

SCALERACE_COMMANDS(SCALERACE_DECLARE)

std::vector<Command> all_commands(Arguments& given) { return {SCALERACE_COMMANDS(SCALERACE_MAKE)}; }

}  // namespace scalerace::cli
