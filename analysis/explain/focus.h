#pragma once

#include <string>

#include "analysis/explain/explanation.h"
#include "analysis/explain/moment.h"

namespace scalerace::explain {

// A question, resolved. A machine comes with its group and a pod with its workload.
struct Focus {
  Time at{};     // what has happened up to and at this is the past
  Time asked{};  // as typed or chosen; a rounded time lies a little before `at`
  std::string why_then;
  GroupId group;
  MachineId machine;
  WorkloadId workload;
  PodId pod;
};

// A duration or seconds; with the scenario's `start`, also an RFC 3339 time or a time of day in UTC.
Time read_time(const std::string& text, const Scenario& scenario);

// Nodes and pods get their names as they are made, so this may take a run of its own.
Focus resolve(const Question& question, const Subject& subject, const NamedPolicy& policy, uint64_t seed);

}  // namespace scalerace::explain
