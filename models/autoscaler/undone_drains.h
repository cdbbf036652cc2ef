#pragma once

#include <map>

#include "models/autoscaler/context.h"
#include "models/autoscaler/deletion_tracker.h"

namespace scalerace::autoscaler {

// A rule of the intent ledger, which no release has. The simulation of a drain can find places that the
// scheduler does not use, and then the evicted pods need a new node. The same drain would fail again, so the
// group is not drained to that size until the workloads ask for less.
class UndoneDrains {
 public:
  explicit UndoneDrains(const Context& context) : context_(context) {}

  // `running` has this drain too.
  void drain_started(GroupId group, const DeletionTracker& running, Time now);
  void scaled_up(Time now);
  void update(const DeletionTracker& running, Time now);

  bool any() const { return !undone_.empty(); }
  bool forbids_drain(GroupId group, const DeletionTracker& running) const;

 private:
  struct Drain {
    int nodes_left = 0;
    Resources demand;
    Time last_seen{};
  };

  Resources demand() const;

  const Context& context_;
  std::map<GroupId, Drain> recent_;
  std::map<GroupId, Drain> undone_;
};

}  // namespace scalerace::autoscaler
