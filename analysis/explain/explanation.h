#pragma once

#include <optional>
#include <string>
#include <vector>

#include "running/subject.h"

namespace scalerace::explain {

// As typed. With neither a node nor a pod, it asks about the whole cluster; with no time either, at the first
// violation.
struct Question {
  std::optional<std::string> at;
  std::optional<std::string> node;  // or a group
  std::optional<std::string> pod;   // or a workload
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
  std::optional<Narrated> outcome;  // how the matter was settled, later in the run
  bool unsettled = false;           // or the node is still there, or the pod still pending, at its end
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

struct Explanation {
  ScenarioSummary scenario;
  std::string policy;
  uint64_t seed = 0;
  Time at{};
  std::string why_then;  // if no time was asked for
  std::vector<Answer> answers;
  std::vector<View> views;
  std::vector<Narrated> faults;             // in force
  std::vector<Narrated> before;             // the last steps that bear on the question
  std::vector<Narrated> after;              // and the next
  std::vector<Violation> violations;        // at that moment, without their causes
  std::vector<Violation> other_violations;  // the first of each other check
  Duration shift_from_observed{};           // the most by which the run is early or late
};

// Replays the run. Throws InputError for a time or a name that is not in it.
Explanation explain(const Subject& subject, const NamedPolicy& policy, uint64_t seed,
                    const Question& question);

}  // namespace scalerace::explain
