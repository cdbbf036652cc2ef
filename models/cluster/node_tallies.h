#pragma once

#include <cstdint>
#include <vector>

#include "models/cluster/slot_set.h"

namespace scalerace::cluster {

// Pods in one place.
struct Tally {
  int32_t live = 0;  // less terminating and nominated ones
  int32_t all = 0;
  int32_t nominated = 0;  // they hold room, and are not bound yet

  int32_t bound() const { return all - nominated; }
  Tally operator*(int sign) const { return {live * sign, all * sign, nominated * sign}; }
  void operator+=(Tally other) { *this = {live + other.live, all + other.all, nominated + other.nominated}; }
};

// Some workloads' pods by node. Only nodes that hold one take memory, since a workload is on few of a large
// cluster's nodes.
class NodeTallies {
 public:
  Tally on(Slot slot) const;
  // Returns the new tally.
  Tally add(Slot slot, Tally change);

  // One kind of pods on each of the slots, which may include kNoSlot. `scratch` holds zeros, before and
  // after.
  void on_each(int32_t Tally::* kind, const std::vector<Slot>& slots, std::vector<int>& pods,
               std::vector<int>& scratch) const;

 private:
  struct Row {
    Slot slot;
    Tally tally;
  };

  size_t position(Slot slot) const;

  std::vector<Row> rows_;  // in order of slot
};

}  // namespace scalerace::cluster
