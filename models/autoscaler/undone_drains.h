#pragma once

#include <map>

#include "models/autoscaler/context.h"
#include "models/autoscaler/deletion_tracker.h"
#include "models/autoscaler/pending_pods.h"

namespace scalerace::autoscaler {

// A rule of the intent ledger, which no release has. The simulation of a drain can find places that the
// scheduler does not use, and then the evicted pods need a new node. The same drain would fail again, so the
// group is not drained to that size for some hours, or until the workloads ask for less.
class UndoneDrains {
 public:
  explicit UndoneDrains(Context& context) : context_(context) {}

  // `running` has this drain too.
  void drain_started(const Deletion& drain, const DeletionTracker& running, Time now);
  void scaled_up(const std::vector<Need>& needs, Time now);
  void update(const DeletionTracker& running, Time now);

  bool any() const { return !undone_.empty(); }
  bool forbids_drain(GroupId group, const DeletionTracker& running) const;

 private:
  struct Drain {
    int nodes_left = 0;
    Resources demand;
    IdSet<WorkloadId> evicted;
    Time last_seen{};
  };

  Resources demand() const;

  Context& context_;
  std::map<GroupId, Drain> recent_;
  std::map<GroupId, Drain> undone_;
};

}  // namespace scalerace::autoscaler
