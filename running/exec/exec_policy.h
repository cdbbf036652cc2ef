#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "input/input_error.h"
#include "policies/registry.h"
#include "running/exec/channel.h"

// Policies that are programs: docs/policy-protocol.md.
namespace scalerace::exec {

// Starts the shell command once, to learn what it answers. This, and any run, may throw PolicyFailure.
PolicyFactory exec_policy(const std::string& command);

// The same, but `launch` stands in for the shell, and `command` is only a name.
using Launch = std::function<std::unique_ptr<Channel>()>;
PolicyFactory exec_policy(const std::string& command, Launch launch);

// The context of a simulated run. It learns whether each program among its policies was asked anything.
class CountingContext : public RunContext {
 public:
  mutable int unasked_programs = 0;

 protected:
  ~CountingContext() = default;
};

// A program died, stalled, or wrote what it may not.
class PolicyFailure : public InputError {
 public:
  PolicyFailure(const InputError& error, std::vector<std::string> exchange)
      : InputError(error), exchange_(std::move(exchange)) {}

  // Lines for people: when it was asked, what was sent, and what came back.
  const std::vector<std::string>& exchange() const { return exchange_; }

 private:
  std::vector<std::string> exchange_;
};

}  // namespace scalerace::exec
