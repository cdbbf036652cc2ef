#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "scalerace/policy.h"
#include "scalerace/values.h"

namespace scalerace {

// What the program exits with 2 for: bad input, a limit passed, or a policy that fails.
// `what()` has the place, the cause and a hint.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A loaded scenario. Several threads may run it at once. Loading and running throw BadInput.
class Simulator {
 public:
  struct Cause {
    Time at{};
    std::string actor;
    std::string message;
  };

  struct Violation {
    std::string check;
    Time at{};
    std::string subject;
    std::string message;
    std::vector<Cause> causes;
  };

  struct Point {
    Time at{};
    int64_t value = 0;
  };

  // The fields of `run --format json` that have these names.
  struct Result {
    std::string scenario;
    std::string policy;
    uint64_t seed = 0;
    std::string digest;
    std::vector<Violation> violations;
    std::map<std::string, std::vector<Point>> series;
    std::map<std::string, double> metrics;  // without prices there is no `cost`
    std::vector<std::string> assumptions;
    std::vector<std::string> ignored;
    std::vector<std::string> warnings;
  };

  // `scenario` is a file or the name of an example. Each override is PATH=VALUE, as for --set.
  static Simulator load(const std::string& scenario, const std::vector<std::string>& overrides = {});
  // The same from YAML or JSON. The files that it names are found from the current folder.
  static Simulator from_text(const std::string& text, const std::vector<std::string>& overrides = {});

  // Lets `run` name it. Throws std::invalid_argument if the name is taken, or cannot be written in --policy.
  void add_policy(NamedPolicy policy);

  // `policy` is as for --policy, such as `naive+mine`. What is left out is the scenario's own.
  Result run(const std::optional<std::string>& policy = {}, std::optional<uint64_t> seed = {}) const;

 private:
  struct Loaded;
  explicit Simulator(std::shared_ptr<const Loaded> loaded);

  std::shared_ptr<const Loaded> loaded_;
  std::vector<NamedPolicy> added_;
};

}  // namespace scalerace
