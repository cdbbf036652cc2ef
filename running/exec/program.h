#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "running/exec/channel.h"
#include "running/exec/replies.h"
#include "scalerace/policy.h"

namespace scalerace::exec {

// The command of an `exec:` policy. All runs share it, from any thread.
class Program {
 public:
  using Launch = std::function<std::unique_ptr<Channel>()>;

  explicit Program(const std::string& command);
  // `launch` stands in for the shell, and `command` is only a name.
  Program(std::string command, Launch launch);

  const Declaration& declaration() const { return declaration_; }

  // A process that has made its declaration, and remembers no question.
  std::unique_ptr<Channel> acquire();
  // Ends the process, unless the program is stateless: then it is kept for reuse.
  void release(std::unique_ptr<Channel> process);

  // Sends a message and hands the reply to `read`. What goes wrong in either becomes a PolicyFailure, which
  // says that it happened on `occasion`.
  void exchange(Channel& process, const Json& message, const std::string& occasion,
                const std::function<void(const Json& reply)>& read) const;

 private:
  std::unique_ptr<Channel> start(const std::function<void(const Json& reply)>& read) const;

  std::string command_;
  Launch launch_;
  Declaration declaration_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Channel>> idle_;
};

PolicyFactory policy_of(std::shared_ptr<Program> program);

}  // namespace scalerace::exec
