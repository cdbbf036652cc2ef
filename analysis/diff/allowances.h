#pragma once

#include <map>
#include <string>
#include <vector>

#include "scenarios/format/expectation.h"

namespace scalerace {

// How far a metric's median may rise before it is worse: by the larger of the two.
struct Allowance {
  double percent = 10;
  double amount = 0;  // for a metric that is zero in the base, where any rise is infinite in per cent
  bool given = false;
};
using Allowances = std::map<MetricKey, Allowance>;

// Whether `--allow` names it.
inline bool is_given(const MetricKey& key, const Allowances& allowances) {
  return allowances.contains(key) && allowances.at(key).given;
}

// The workloads' own metrics that have one. No others are compared.
std::vector<MetricKey> workload_metrics(const Allowances& allowances);

// Reads one --allow: `METRIC=+N%`, or `METRIC=+N` in the metric's own unit or, for a time, as a duration.
// More node-hours cost more, so their percentage holds for the cost too, unless that has its own.
void parse_allowance(const std::string& text, Allowances& allowances);

// Whether a median got worse. A time must also rise by over a second.
bool rises_too_far(const MetricKey& key, double before, double after, const Allowances& allowances = {});

}  // namespace scalerace
