#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/input_error.h"
#include "running/simulation.h"

namespace scalerace {

// What the command line says about policies.
struct PolicyChoice {
  std::optional<std::string> policy;     // --policy
  std::optional<std::string> candidate;  // --candidate
  std::vector<NamedPolicy> added{};      // by a program that uses the library
  // By command, so that all cases and settings share a program's processes.
  mutable std::map<std::string, PolicyFactory> programs{};
  // Which of the two options a policy was taken from. Copies share it.
  struct Uses {
    std::atomic<bool> policy;
    std::atomic<bool> candidate;
  };
  std::shared_ptr<Uses> used = std::make_shared<Uses>();

  // The added policies and the built-in ones.
  std::vector<NamedPolicy> known() const;
  // An expression such as `naive+cooldown-on-start` from the command line.
  NamedPolicy typed(const std::string& expression, const std::string& option = "--policy") const;
  // One that a file gives at `where`, and that therefore may not start a program.
  NamedPolicy from_file(const std::string& expression, const Location& where) const;
  // That of --policy, else the scenario's own.
  NamedPolicy for_scenario(const Scenario& scenario) const;
  // Call it once every policy is chosen. Throws InputError if one of the two options was not used.
  void require_used() const;
};

}  // namespace scalerace
