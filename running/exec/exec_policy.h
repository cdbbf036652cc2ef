#pragma once

#include <string>
#include <utility>
#include <vector>

#include "input/input_error.h"
#include "policies/registry.h"

// Policies that are programs: docs/policy-protocol.md.
namespace scalerace::exec {

// Starts the shell command once, to learn what it answers. This, and any run, may throw PolicyFailure.
PolicyFactory exec_policy(const std::string& command);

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
