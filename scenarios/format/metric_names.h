#pragma once

#include <map>
#include <set>
#include <string>

#include "input/value.h"

namespace scalerace {

// The name under `load.external` of each External, Pods and Object metric of one HPA. Metrics that share a
// name but measure different things get longer ones, such as `queue/q:fast` or `hits/Ingress/main`.
class MetricNames {
 public:
  // The `metrics` of an autoscaling/v2 spec. Real metrics also differ `by_type`, whereas a scenario may feed
  // metrics of several types from one series.
  MetricNames(const Value& metrics, bool by_type);

  // For an entry of that list, or of the status. Empty if the spec has no such metric.
  std::string of(const Value& metric) const;

 private:
  struct Namesakes {
    std::set<std::string> types;
    std::set<std::string> subjects;
  };

  std::map<std::string, Namesakes> by_name_;
};

}  // namespace scalerace
