#include "cli/program.h"

#include <fmt/format.h>

#include <new>

#include "cli/console.h"
#include "cli/parser/parser.h"
#include "cli/signals.h"
#include "reports/document/escape.h"
#include "scenarios/run/subject.h"

namespace scalerace::cli {
namespace {

Exit refuse(const InputError& error) {
  const Location& where = error.where();
  std::string place = to_string(where);
  if (!place.empty()) place += ": ";
  tell("error: " + place + error.what());
  if (!error.mend().empty()) tell("  " + error.mend());
  return Exit::kBadInput;
}

Exit confess(const std::exception& fault, const std::vector<std::string>& replay) {
  tell(fmt::format("internal error: {}", fault.what()));
  tell(
      "  This is a fault in scalerace, not in your input. Please report it with your files and this "
      "command,");
  tell("  which replays it: " + reports::shell_command(replay));
  return Exit::kFault;
}

}  // namespace

Exit run_program(const std::vector<std::string>& arguments) {
  try {
    handle_signals();
    const std::vector<std::unique_ptr<Command>> commands = all_commands();
    Command* chosen = parse(commands, arguments);
    const Exit exit = chosen != nullptr ? chosen->run() : Exit::kClean;
    if (!interrupted()) return exit;
    tell("interrupted: only the runs that had finished are reported");
    return Exit::kInterrupted;
  } catch (const InputError& error) {
    return refuse(error);
  } catch (const std::bad_alloc&) {
    return refuse(InputError({}, "out of memory", "Use fewer --jobs, or a smaller scenario."));
  } catch (const RunFault& fault) {
    return confess(fault, fault.replay());
  } catch (const std::exception& fault) {
    std::vector<std::string> replay = arguments;
    replay.insert(replay.begin(), "scalerace");
    return confess(fault, replay);
  }
}

}  // namespace scalerace::cli
