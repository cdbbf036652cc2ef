#pragma once

#include <cstdint>
#include <vector>

#include "models/cluster/slot_set.h"

namespace scalerace::cluster {

// Pods of one workload in one place.
struct Tally {
  int32_t live = 0;  // less terminating ones
  int32_t all = 0;
};

// One workload's pods by node. Only nodes that hold one take memory, since a workload is on few of a large
// cluster's nodes.
class NodeTallies {
 public:
  Tally on(Slot slot) const;
  // Returns the new tally.
  Tally add(Slot slot, Tally change);

  // The live pods on each of the slots, which may include kNoSlot. `scratch` holds zeros, before and after.
  void live_on_each(const std::vector<Slot>& slots, std::vector<int>& live, std::vector<int>& scratch) const;

 private:
  struct Row {
    Slot slot;
    Tally tally;
  };

  size_t position(Slot slot) const;

  std::vector<Row> rows_;  // in order of slot
};

}  // namespace scalerace::cluster
