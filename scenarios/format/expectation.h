#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "checks/check_settings.h"
#include "checks/metric.h"
#include "input/input_error.h"

namespace scalerace {

enum class Relation { kLess, kAtMost, kEqual, kNotEqual, kAtLeast, kGreater };
constexpr auto enum_names(Relation) { return std::array{"<", "<=", "==", "!=", ">=", ">"}; }

// Such as `>= 3` or `< 2m`; a duration is held in seconds.
struct Comparison {
  Relation relation = Relation::kEqual;
  double value = 0;

  bool holds(double actual) const {
    switch (relation) {
      case Relation::kLess: return actual < value;
      case Relation::kAtMost: return actual <= value;
      case Relation::kEqual: return actual == value;
      case Relation::kNotEqual: return actual != value;
      case Relation::kAtLeast: return actual >= value;
      case Relation::kGreater: return actual > value;
    }
    return false;
  }
};

// Series go by their names in a result, such as `nodeGroups.z3.target`.
struct Expectation {
  std::vector<CheckKind> violations;
  std::vector<CheckKind> allow;
  double share = 1;
  std::vector<std::pair<std::string, Comparison>> always;
  std::vector<std::pair<std::string, std::vector<int64_t>>> values;
  std::vector<std::pair<std::string, Comparison>> final;
  std::vector<std::pair<MetricKey, Comparison>> metrics;
};

// One `PATH=VALUE`.
struct Override {
  std::string path;
  std::string value;  // YAML
  Location where;
};

struct Case {
  std::string name;
  std::optional<std::string> policy;
  std::vector<Override> set;
  std::optional<int> seeds;
  Expectation expect;
  Location where;
};

// The time that 1 of a metric stands for; empty for a count or a cost.
std::optional<Duration> unit_of(Metric metric);

// A number or, if there is a `unit`, also a duration as so many of it: `90m` is 1.5 hours.
std::optional<double> parse_amount(std::string_view text, std::optional<Duration> unit);

// `>= 3`, `<2m`, or a bare amount, which means `==`. Throws InputError at `where`.
Comparison parse_comparison(std::string_view text, const Location& where, std::optional<Duration> unit = 1s);
std::string to_string(const Comparison& comparison);  // `< 120`

// `pendingP99`, or `workloads.web.pendingP99`. Throws InputError at `where`.
MetricKey parse_metric(std::string_view name, const Location& where);

// `pendingP99 < 2m`. Throws InputError at `where`.
std::pair<MetricKey, Comparison> parse_requirement(std::string_view text, const Location& where);

// The argument of `option`, split at its first `=`. Throws InputError.
Override parse_override(std::string_view text, std::string_view option = "--set");

}  // namespace scalerace
