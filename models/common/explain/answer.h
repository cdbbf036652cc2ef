#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trace/narration.h"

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

// A flag, or a field of the scenario, with the value that it has in this run.
struct SettingValue {
  std::string name;
  std::string value;
};

// One rule that decided, or one thing that stands in the way.
struct Reason {
  std::string rule;  // such as `disruption-budget`
  Actor actor{};
  std::string message;
  std::vector<SettingValue> settings;
  std::optional<Time> since;
  std::optional<Time> timer;  // when it is due to end
  std::optional<Time> ended;  // when it did, later in the run
};

struct Answer {
  std::string subject;
  std::string summary;
  std::vector<Reason> reasons;
  std::optional<Narrated> outcome;  // what happened to the node or pod, later in the run
  std::string unsettled{};          // or what does not happen to it before the run ends
};

// What a controller last believed, beside what is true.
struct View {
  Actor actor{};
  std::string subject;
  Time since{};
  std::string saw;
  std::string truth;
  bool differs = false;
};

}  // namespace scalerace::explain
