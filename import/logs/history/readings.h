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
};

// By group.
std::vector<GroupReadings> take_readings(const Logs& logs, const Inventory& inventory,
                                         const Actions& actions);

// If a node's name does not show its group, assigns its removal to the group whose target then fell.
void place_writes(Actions& actions, const std::vector<GroupReadings>& groups);

// Follows the sizes of MachineSets, to know when one holds its whole group.
class SetSizes {
 public:
  void read(const Fact& fact) {
    if (is_about_set(fact.kind) && fact.kind != MessageKind::kScalingDetected && fact.size != kNotGiven) {
      sizes_[*fact.group] = fact.size;
    }
  }
  // False during a rolling update, and for the old set after one.
  bool is_alone(std::string_view set, const KnownGroup& group) const;

 private:
  std::map<std::string_view, int> sizes_;
};

}  // namespace scalerace::logs
