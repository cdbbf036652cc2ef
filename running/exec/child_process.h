#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "running/exec/channel.h"
#include "sim/time.h"

namespace scalerace::exec {

// Both ends are closed with this object, and in every child.
struct Pipe {
  Pipe();
  ~Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  int read_end = -1;
  int write_end = -1;
};

// A program to start.
struct Invocation {
  std::vector<std::string> words;
  int input = 0;
  int output = 1;
  int errors = 2;
  const std::vector<std::string>* environment = nullptr;  // null: our own
  std::string folder = ".";
};

// Such as `exited with status 1`.
std::string describe_end(int wait_status);

// Processes that end with this object, or with scalerace however it dies. Being a group of their own, they
// do not get the terminal's Ctrl-C, and so can answer until the runs under way are done.
class ProcessGroup {
 public:
  // `if_orphaned` is a shell command that runs if scalerace dies, with `argument` as its $0.
  explicit ProcessGroup(const std::string& if_orphaned = ":", const std::string& argument = "sh");
  ~ProcessGroup();
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;

  pid_t start(const Invocation& invocation) const;
  void signal(int number) const;

 private:
  Pipe lifeline_;
  pid_t leader_ = 0;
};

// A shell command, connected through its standard input and output.
class ChildProcess final : public Channel {
 public:
  ChildProcess(const std::string& command, Duration timeout);
  ~ChildProcess() override;
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  std::string_view exchange(std::string line) override;
  std::string_view received() const override {
    return std::string_view(received_).substr(0, received_.find('\n'));
  }

 private:
  // Moves the bytes that can be moved, after a short wait if there are none. False if there were none.
  bool transfer(std::string_view& unsent);
  void require_alive();

  Duration timeout_;
  Pipe input_;  // its read end stays open here too, so that a write never raises SIGPIPE
  Pipe output_;
  ProcessGroup group_;
  pid_t pid_ = 0;
  std::optional<int> wait_status_;
  std::string received_;
};

}  // namespace scalerace::exec
