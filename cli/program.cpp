#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <new>
#include <system_error>

#include "cli/console.h"
#include "cli/signals.h"
#include "input/files_read.h"
#include "input/input_error.h"
#include "reports/document/escape.h"
#include "reports/document/shell.h"
#include "running/exec/exec_policy.h"
#include "running/exec/secrets.h"
#include "running/subject.h"

namespace scalerace::cli {
namespace {

// If one of the three is closed, the next file opened takes its number, and would get its messages.
void reserve_standard_streams() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/", O_RDONLY);  // which can be neither read nor written
  }
}

Exit refuse(const InputError& error, const std::vector<std::string>& evidence = {}) {
  const Location where{exec::hide_in_policies(error.where().file), error.where().line};
  tell("error: " + placed_cause({where, exec::hide_in_policies(error.what()), ""}));
  for (const std::string& line : evidence) tell("    " + line);
  if (!error.hint().empty()) tell("  " + exec::hide_in_policies(error.hint()));
  return Exit::kBadInput;
}

std::string fault_report(std::string_view what, const std::vector<std::string>& replay) {
  return fmt::format(
      "internal error: {}\n"
      "  This is a fault in scalerace, not in your input. Please report it with your files and this "
      "command,\n"
      "  which replays it: {}\n",
      reports::printable(what), reports::shell_command(replay));
}

Exit report_bug(const std::exception& fault, const std::vector<std::string>& replay) {
  std::fputs(fault_report(fault.what(), replay).c_str(), stderr);
  return Exit::kFault;
}

}  // namespace

Exit run_program(const std::vector<std::string>& arguments, const std::vector<NamedPolicy>& added) {
  std::vector<std::string> command_line = arguments;
  command_line.insert(command_line.begin(), "scalerace");
  try {
    reserve_standard_streams();
    files_read::start_record();
    handle_signals(fault_report("the program crashed", command_line));
    Arguments given;
    given.policies.added = added;
    const std::vector<Command> commands = all_commands(given);
    const Command* chosen = parse(commands, arguments);
    if (chosen == nullptr) return Exit::kClean;
    const Exit exit = chosen->run();
    if (!interrupted()) return exit;
    tell(exit == Exit::kInterrupted
             ? "interrupted: nothing is reported, since an unfinished result would prove nothing"
             : "interrupted: only the runs that had finished are reported");
    return Exit::kInterrupted;
  } catch (const exec::PolicyFailure& failure) {
    return refuse(failure, failure.exchange());
  } catch (const InputError& error) {
    return refuse(error);
  } catch (const ClosedPipe&) {
    return Exit::kBadInput;
  } catch (const std::bad_alloc&) {
    return refuse(InputError({}, "out of memory", "Use fewer --jobs, or a smaller scenario."));
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::resource_unavailable_try_again) return report_bug(error, command_line);
    return refuse(InputError({}, "the system allows no more threads", "Use fewer --jobs."));
  } catch (const RunFault& fault) {
    return report_bug(fault, fault.replay);
  } catch (const std::exception& fault) {
    return report_bug(fault, command_line);
  }
}

}  // namespace scalerace::cli
