#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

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

// Processes that end with this object, or with scalerace however it dies. Being a group of their own, they
// do not get the terminal's Ctrl-C, and so can answer until the runs under way are done.
class ProcessGroup {
 public:
  ProcessGroup();
  ~ProcessGroup();
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;

  // Runs a shell command, with these descriptors as its standard input and output.
  pid_t start(const std::string& command, int input, int output) const;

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
