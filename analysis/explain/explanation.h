#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "models/common/explain/answer.h"
#include "running/subject.h"

namespace scalerace::explain {

// As typed. With neither a node nor a pod, it asks about the whole cluster; with no time either, at the first
// violation.
struct Question {
  std::optional<std::string> at;
  std::optional<std::string> node;  // or a group
  std::optional<std::string> pod;   // or a workload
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
  std::vector<Narrated> before;             // the last steps that relate to the question
  std::vector<Narrated> after;              // and the next
  std::vector<Violation> violations;        // at that moment, without their causes
  std::vector<Violation> other_violations;  // the first of each other check
  Duration shift_from_observed{};           // the most by which the run is early or late
};

// Loads the same scenario with further values of `--set`.
using Variants = std::function<Subject(const std::vector<Override>&)>;

// Replays the run; with `variants`, also with the answers' lifts. Throws InputError for a time or a name that
// is not in it.
Explanation explain(const Subject& subject, const NamedPolicy& policy, uint64_t seed,
                    const Question& question, const Variants& variants = {});

}  // namespace scalerace::explain
