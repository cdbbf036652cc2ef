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

using SettingValues = std::vector<SettingValue>;

// How much a reason is to blame. An answer's cause is the first of its reasons with the most.
enum class Blame : uint8_t {
  kNone,       // it only tells what happened
  kDelay,      // an ordinary wait, such as a boot
  kSuspect,    // a fault that may be in the way
  kRule,       // a rule that says no
  kOrigin,     // what makes such a rule apply
  kDeadlock,   // what keeps the controllers from working around that
  kPlacement,  // a pod's own rule, without which it needs none of them
};

// One rule that decided, or one thing that stands in the way.
struct Reason {
  std::string rule;  // such as `disruption-budget`
  Actor actor{};
  std::string message;
  SettingValues settings;
  std::optional<Time> since;
  std::optional<Time> timer;  // when it is due to end
  std::optional<Time> ended;  // when it did, later in the run
  bool lasts = true;          // if not, it happened at `since`
  Blame blame = Blame::kNone;
  std::string headline{};  // what the summary says if this is the cause; empty if it says enough already
  SettingValues lift{};    // the values for `--set`, in order, with which it no longer applies
};

using Reasons = std::vector<Reason>;

// The count that an answer is about. Lifting its cause should lower it; replicas may move either way.
enum class Measure : uint8_t {
  kPendingPods,
  kReplicas,
  kServingNodes,
  kLeavingNodes,
  kUnreadyNodes,
  kMissingNodes,
};

// What a run with a lift shows, from the time in question on.
struct Trial {
  bool helps = false;
  Measure measure{};
  Time at{};  // if it helps: when the count is first better, and what it is then in each run
  int with = 0;
  int without = 0;
  std::string instead{};  // if not: the summary of that run's answer
};

// The change that lifts an answer's cause, and any further causes that a trial found behind it.
struct Lift {
  std::vector<std::string> rules;
  SettingValues set;
  std::optional<Trial> trial{};
};

struct Answer {
  std::string subject;
  std::string summary;
  Reasons reasons;
  std::optional<Narrated> outcome;  // what happened to the node or pod, later in the run
  std::string unsettled{};          // or what does not happen to it before the run ends
  std::optional<size_t> cause{};    // among the reasons
  std::optional<Lift> lift{};

  Measure measure{};
  GroupId group{};
  WorkloadId workload{};
  std::string owner{};  // the name of that one
  std::vector<MachineId> machines{};
};

Reason blamed(Reason reason, Blame blame, std::string headline = {}, SettingValues lift = {});
// Lowers the blame of the reasons from position `first` on to `most`.
void limit_blame(Reasons& reasons, size_t first, Blame most);
Blame most_blame(const Reasons& reasons);
// Folds repeated reasons, picks the cause, and adds it to the summary.
void conclude(Answer& answer);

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
