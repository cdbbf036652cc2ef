#pragma once

#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "import/logs/history/inventory.h"
#include "models/autoscaler/decisions.h"
#include "models/objects/ids.h"
#include "models/objects/reasons.h"

// What the autoscaler did, according to its log. These point into the Logs, and to each other.
// Their RecordIds are set while the trace is written, and count from before LogTrace::finish.
namespace scalerace::logs {

struct ScaleUp;

struct Loop {
  const Fact* start = nullptr;
  const Fact* end = nullptr;          // its last line
  const ScaleUp* repeated = nullptr;  // its first scale-up that repeats another
  RecordId record;
  int number = 0;  // from 1 in each process. Idle loops are folded, so some are skipped
  autoscaler::LoopExit exit = autoscaler::LoopExit::kCompleted;
  bool followed_at_once = true;  // false if loops that left no line may have come before the next
};

// The pods that a loop scaled up for.
struct Demand {
  std::vector<std::string_view> pending;  // sorted; at most 20 are named
  int unnamed = 0;
  int upcoming = kNotGiven;
  int estimated = 0;  // nodes

  int pods() const { return static_cast<int>(pending.size()) + unnamed; }
};

struct ScaleUp {
  const Fact* plan = nullptr;
  GroupId group;
  Evidence repeat_evidence = Evidence::kSuspected;
  const Loop* loop = nullptr;
  Demand demand;
  const ScaleUp* repeats = nullptr;  // an earlier, unfinished scale-up for the same pods
  RecordId record;
};

// A call to lower a target, or the scale-down of a node that leads up to one.
struct Removal {
  const Fact* chosen = nullptr;
  const Fact* requested = nullptr;  // null if the log does not show the call
  const Fact* end = nullptr;
  const Loop* loop = nullptr;
  GroupId group;
  MachineId node;  // of a scale-down
  std::vector<MachineId> machines;
  int unnamed = 0;
  int skipped = 0;  // of the machines: the provider left them out
  SizeReason reason{};
  Outcome outcome = Outcome::kOk;
  bool wrote = false;
  Time first_commit = kNever;
  Time last_commit{};
  RecordId record;  // of the call

  int units() const { return static_cast<int>(machines.size()) + unnamed - skipped; }
};

// How certain it is that a write was committed.
enum class Certainty : uint8_t { kPossible, kLikely, kSure };

// An attempt to change a target: to `to`, or else down by `units`.
struct Write {
  Time at{};
  const Fact* line = nullptr;
  GroupId group;
  int units = 0;  // by which it should lower the target
  std::optional<int> to{};
  Certainty certainty{};
  bool shared = false;  // its line names no machine, and other calls could have written it
  bool group_is_guess = false;
  Evidence evidence{};  // of the commit
  const ScaleUp* scale_up = nullptr;
  Removal* removal = nullptr;
  RecordId commit{};  // valid if it changed the target
};

// A write that was answered with an error.
struct FailedWrite {
  const Fact* line = nullptr;
  GroupId group;
  Status status{};
  bool in_doubt = false;         // the error does not rule out a commit
  const Write* write = nullptr;  // that commit
};

struct Actions {
  std::vector<const Fact*> restarts;
  std::deque<Loop> loops;
  std::deque<ScaleUp> scale_ups;
  std::deque<Removal> removals;
  std::deque<Write> writes;
  std::vector<FailedWrite> failed_writes;
  std::vector<const Fact*> lone_failures;  // of scale-downs whose beginning is not in the logs
};

Actions read_actions(const Logs& logs, const Inventory& inventory);

// Returns `web` for `NAMESPACE/web-5dc7774b6c-rbsfj`.
std::string_view owner_of(std::string_view pod);

}  // namespace scalerace::logs
