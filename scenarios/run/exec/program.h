#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "scenarios/run/exec/child_process.h"
#include "scenarios/run/exec/replies.h"

namespace scalerace::exec {

// The command of an `exec:` policy. All runs share it, from any thread.
class Program {
 public:
  explicit Program(std::string command);

  const Declaration& declaration() const { return declaration_; }

  // A process that has made its declaration, and remembers no question.
  std::unique_ptr<ChildProcess> acquire();
  // Ends the process, unless the program is stateless: then it serves again.
  void release(std::unique_ptr<ChildProcess> process);

  // Sends a message and hands the reply to `read`. What goes wrong in either becomes a PolicyFailure, which
  // says that it happened on `occasion`.
  void exchange(ChildProcess& process, const Json& message, const std::string& occasion,
                const std::function<void(const Json& reply)>& read) const;

 private:
  std::unique_ptr<ChildProcess> start(const std::function<void(const Json& reply)>& read) const;

  std::string command_;
  Duration timeout_;
  Declaration declaration_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<ChildProcess>> idle_;
};

}  // namespace scalerace::exec
