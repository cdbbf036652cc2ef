#include "recording/system/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>
#include <csignal>
#include <fstream>

#include "input/input_error.h"
#include "input/text.h"
#include "recording/system/sandbox.h"

namespace scalerace::recording {
namespace {

// Go programs follow the cause with their usage or a stack dump.
std::string likely_cause(const std::filesystem::path& log, off_t start) {
  std::ifstream file(log);
  file.seekg(start);
  std::string last;
  for (std::string line; std::getline(file, line);) {
    const bool is_fatal = line.size() > 1 && line[0] == 'F' && is_digit(line[1]);
    if (is_fatal || line.starts_with("panic:") ||
        contains_any(line, {"unknown flag", "flag provided but", "leaderelection lost"}))
      return line;
    if (!line.empty()) last = line;
  }
  return last;
}

}  // namespace

void Process::start() {
  const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  const int output = open(log_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  log_start_ = lseek(output, 0, SEEK_END);
  pid_ = group_.emplace().start({words_, nothing, output, output, &environment_, log_.parent_path()});
  close(nothing);
  close(output);
}

void Process::pause(bool paused) const {
  if (group_) group_->signal(paused ? SIGSTOP : SIGCONT);
}

bool Process::has_exited() {
  if (!runs() || waitpid(pid_, &wait_status_, WNOHANG) != pid_) return false;
  kill();
  return true;
}

std::string Process::describe_exit() const {
  const std::string cause = likely_cause(log_, log_start_).substr(0, 600);
  return exec::describe_end(wait_status_) + (cause.empty() ? "" : ": " + cause);
}

void Process::report_exit() const {
  throw InputError({words_.front()}, describe_exit(),
                   "Check that it is the right build for the groups' provider, and that its release has the "
                   "scenario's flags. It runs in a temporary folder.");
}

void Process::require_loopback() const {
  if (!runs() || !listens_beyond_loopback(pid_)) return;
  throw InputError({words_.front()}, "listens on more than loopback, and was stopped",
                   "Use a system that allows network namespaces, in which `record` confines any program.");
}

}  // namespace scalerace::recording
