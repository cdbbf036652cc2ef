#include "running/exec/child_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "input/limits.h"

namespace scalerace::exec {
namespace {

constexpr int kPollMilliseconds = 20;
constexpr int kExitGraceMilliseconds = 100;

[[noreturn]] void fail_to_start(int error, const std::string& program = "a program") {
  const bool lacks_resources = error == EAGAIN || error == EMFILE || error == ENFILE || error == ENOMEM;
  throw InputError({}, fmt::format("cannot start {}: {}", program, std::generic_category().message(error)),
                   lacks_resources ? "Use fewer --jobs." : "Check that it is built for this machine.");
}

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](auto& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

void close_end(int& end) {
  if (end >= 0) close(std::exchange(end, -1));
}

}  // namespace

std::string describe_end(int wait_status) {
  if (WIFSIGNALED(wait_status)) return fmt::format("was killed by signal {}", WTERMSIG(wait_status));
  return fmt::format("exited with status {}", WEXITSTATUS(wait_status));
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
  read_end = ends[0];
  write_end = ends[1];
}

Pipe::~Pipe() {
  close_end(read_end);
  close_end(write_end);
}

// The leader waits for the lifeline to close, which needs no handler and so works after SIGKILL too.
ProcessGroup::ProcessGroup(const std::string& if_orphaned, const std::string& argument) {
  // Orphans become our children, so that they can be waited for. A container may have nobody else to do it.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // An orphaned group with a stopped member gets a hang-up.
  const std::string script = fmt::format("trap '' HUP; read -r line; {}; kill -s KILL 0", if_orphaned);
  leader_ = start({{"/bin/sh", "-c", script, argument}, lifeline_.read_end, lifeline_.read_end});
  close_end(lifeline_.read_end);
}

ProcessGroup::~ProcessGroup() {
  kill(-leader_, SIGKILL);
  while (waitpid(-leader_, nullptr, 0) > 0 || errno == EINTR) {
  }
}

// The leader must stay awake.
void ProcessGroup::signal(int number) const {
  kill(-leader_, number);
  kill(leader_, SIGCONT);
}

pid_t ProcessGroup::start(const Invocation& invocation) const {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, invocation.input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, invocation.output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, invocation.errors, STDERR_FILENO);
  // A program that gets none of our environment gets none of our sockets either.
  if (invocation.environment != nullptr) posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&files, invocation.folder.c_str());
  sigset_t every_signal;
  sigfillset(&every_signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &every_signal);
  posix_spawnattr_setpgroup(&attributes, leader_);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  pid_t pid = 0;
  const int error = posix_spawn(
      &pid, invocation.words.front().c_str(), &files, &attributes, null_terminated(invocation.words).data(),
      invocation.environment != nullptr ? null_terminated(*invocation.environment).data() : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) fail_to_start(error, invocation.words.front());
  return pid;
}

ChildProcess::ChildProcess(const std::string& command, Duration timeout)
    : timeout_(timeout),
      pid_(group_.start({{"/bin/sh", "-c", command}, input_.read_end, output_.write_end})) {
  close_end(output_.write_end);
  fcntl(input_.write_end, F_SETFL, O_NONBLOCK);
}

// The end of its input lets it finish its own files before the group is killed.
ChildProcess::~ChildProcess() {
  close_end(input_.write_end);
  if (output_.read_end < 0) return;
  pollfd hang_up{output_.read_end, 0, 0};
  poll(&hang_up, 1, kExitGraceMilliseconds);
}

std::string_view ChildProcess::exchange(std::string line) {
  received_.erase(0, received().size() + 1);
  line += '\n';
  std::string_view unsent = line;
  const auto deadline = std::chrono::steady_clock::now() + timeout_;
  while (true) {
    const bool moved = transfer(unsent);
    if (received().size() > limits::kLineBytes) {
      throw InputError({}, fmt::format("wrote a line of over {} MiB", limits::kLineBytes / limits::kMebibyte),
                       "End each reply with a newline.");
    }
    if (received().size() < received_.size()) return received();
    if (!moved) require_alive();
    if (std::chrono::steady_clock::now() < deadline) continue;
    throw InputError(
        {}, "did not answer within " + format_duration(timeout_),
        "End each reply with a newline, and flush it. SCALERACE_POLICY_TIMEOUT=1m waits longer.");
  }
}

bool ChildProcess::transfer(std::string_view& unsent) {
  std::array<pollfd, 2> ends{
      {{output_.read_end, POLLIN, 0}, {unsent.empty() ? -1 : input_.write_end, POLLOUT, 0}}};
  if (poll(ends.data(), ends.size(), kPollMilliseconds) <= 0) return false;
  if (ends[1].revents != 0) {
    const ssize_t count = write(input_.write_end, unsent.data(), unsent.size());
    if (count > 0) unsent.remove_prefix(static_cast<size_t>(count));
  }
  if (ends[0].revents != 0) {
    std::array<char, 4096> bytes{};
    const ssize_t count = read(output_.read_end, bytes.data(), bytes.size());
    if (count > 0) received_.append(bytes.data(), static_cast<size_t>(count));
    if (count == 0) close_end(output_.read_end);
  }
  return true;
}

// The end of its output is no sign, because one of its children may keep that open. An exit is reported one
// call late, so that what it wrote just before is read first.
void ChildProcess::require_alive() {
  if (wait_status_) {
    throw InputError({}, describe_end(*wait_status_) + " before it answered",
                     "It must answer every line until its input ends. Its own errors, if any, are above.");
  }
  int status = 0;
  if (waitpid(pid_, &status, WNOHANG) == pid_) wait_status_ = status;
}

}  // namespace scalerace::exec
