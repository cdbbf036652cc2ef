#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "running/exec/child_process.h"

namespace scalerace::recording {

// A real program. It and all that it starts end with this object.
class Process {
 public:
  // It runs in the folder of `log`, to which every start adds its output.
  Process(std::vector<std::string> words, std::vector<std::string> environment, std::filesystem::path log)
      : words_(std::move(words)), environment_(std::move(environment)), log_(std::move(log)) {}

  void start();
  void kill() { group_.reset(); }
  void pause(bool paused) const;
  bool runs() const { return group_.has_value(); }

  // True once for each time that it ends by itself.
  bool has_exited();
  // Such as `exited with status 1: ` and the line of its log that says why.
  std::string describe_exit() const;
  [[noreturn]] void report_exit() const;  // throws InputError
  void require_loopback() const;

  const std::filesystem::path& log() const { return log_; }

 private:
  std::vector<std::string> words_;
  std::vector<std::string> environment_;
  std::filesystem::path log_;
  std::optional<exec::ProcessGroup> group_;
  off_t log_start_ = 0;  // of this life
  pid_t pid_ = 0;
  int wait_status_ = 0;
};

}  // namespace scalerace::recording
