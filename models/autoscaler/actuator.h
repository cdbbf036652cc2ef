#pragma once

#include <map>
#include <vector>

#include "models/autoscaler/cooldowns.h"
#include "models/autoscaler/deletion_tracker.h"

namespace scalerace::autoscaler {

// Taints nodes within the loop, then drains and deletes them in the background. The autoscaler never
// deletes a Node, and never confirms that one went.
class Actuator {
 public:
  struct Started {
    int nodes = 0;
    bool drains = false;
    bool failed = false;
  };

  Actuator(Context& context, Cooldowns& cooldowns)
      : context_(context), cooldowns_(cooldowns), rules_(context.drain_rules()) {}

  const DeletionTracker& tracker() const { return tracker_; }
  Task<Started> start(Loop loop, std::vector<Deletion> deletions);

 private:
  struct Tainting {
    std::vector<Deletion> batch;
    size_t next = 0;
    std::vector<MachineId> tainted;
  };

  Task<Started> start_together(Loop loop, std::vector<Deletion> deletions);
  Task<bool> taint_all(std::vector<Deletion> batch);
  Task<bool> taint_next(Tainting* tainting);
  Task<Started> start_one_by_one(Loop loop, std::vector<Deletion> deletions);
  void launch(Deletion deletion, RecordId loop, bool tainted);
  Task<> remove(Deletion deletion, RecordId loop, bool tainted);
  Task<Outcome> empty(Deletion deletion);
  Task<bool> evict(cluster::PodInfo pod, RecordId cause);
  Task<bool> wait_until_gone(MachineId node, std::vector<cluster::PodInfo> pods);
  Task<> delete_batch(std::vector<Deletion> batch, RecordId loop);
  Task<> finish(Deletion deletion, Outcome outcome);

  Context& context_;
  Cooldowns& cooldowns_;
  DrainRules rules_;
  DeletionTracker tracker_;
  std::map<GroupId, std::vector<Deletion>> gathering_;
};

}  // namespace scalerace::autoscaler
