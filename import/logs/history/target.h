#pragma once

#include <map>
#include <optional>
#include <vector>

#include "import/logs/history/actions.h"

namespace scalerace::logs {

// How far behind the truth a reading may be.
enum class Lag {
  kOwnCache,  // the autoscaler's, which has its own writes within moments
  kPolled,    // an ASG as the autoscaler has just fetched it
  kLive,      // MCM's read of the MachineDeployment; it may be logged just before the write that it shows
  kTrailing,  // a MachineSet, which gets the size when MCM next reconciles it
};

// A line that gives a group's target.
struct Reading {
  const Fact* line = nullptr;
  int size = 0;
  Lag lag{};
};

struct GroupReadings {
  std::vector<Reading> readings;
  std::optional<Reading> earlier;  // the size from which MCM's first step began
  std::vector<Write*> writes;
};

// By group. If a node's name does not show its group, this assigns its removal to the group whose target then
// fell.
std::vector<GroupReadings> take_readings(const Logs& logs, const Inventory& inventory, Actions& actions);

// Follows the sizes of MachineSets, to know when one holds its whole group.
class SetSizes {
 public:
  void read(const Fact& fact) {
    now_ = fact.at;
    if (fact.kind == kSetRead) lists_sets_ = true;
    if (is_about_set(fact.kind) && fact.kind != kScalingDetected && fact.size != kNotGiven) {
      sizes_[*fact.group] = fact.size;
    }
  }
  // False during a rolling update, and for the old set after one.
  bool is_alone(std::string_view set, const KnownGroup& group) const;

 private:
  std::map<std::string_view, int> sizes_;
  Time now_{};
  bool lists_sets_ = false;  // the log has a line for every set from its creation
};

struct TargetChange {
  Time at{};
  const Fact* line = nullptr;
  int from = 0;
  int to = 0;
  Write* write = nullptr;  // null: no attempt of the autoscaler's explains it
  Evidence evidence = Evidence::kSeen;
  RecordId record;

  Removal* removal() const { return write != nullptr ? write->removal : nullptr; }
};

struct TargetHistory {
  int initial = 0;
  bool sized = false;  // if not, no line gives a size, and only the differences are known
  std::vector<TargetChange> changes;
};

// The simplest history of one group's target that agrees with the readings: it decides which attempts were
// committed, and assumes a manual resize only where none of them explains a change.
// `first_nodes` were listed at the start; 0 if unknown.
TargetHistory rebuild_target(const GroupReadings& group, int first_nodes);

}  // namespace scalerace::logs
