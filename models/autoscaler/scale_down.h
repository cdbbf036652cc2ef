#pragma once

#include "models/autoscaler/actuator.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/unneeded_nodes.h"

namespace scalerace::autoscaler {

// The loop's steps from finding unneeded nodes to starting their deletion.
class ScaleDown {
 public:
  ScaleDown(Context& context, const ClusterStateRegistry& registry, Cooldowns& cooldowns)
      : context_(context),
        cooldowns_(cooldowns),
        undone_(context),
        unneeded_(context, registry, cooldowns, undone_),
        actuator_(context, cooldowns) {}

  const DeletionTracker& tracker() const { return actuator_.tracker(); }
  void forget_unneeded() { unneeded_.clear(); }
  void scaled_up(const std::vector<Need>& needs, Time now) { undone_.scaled_up(needs, now); }

  // `deletions` are those that ran when the loop began. `forbidden` holds it back for this loop.
  Task<Actuator::Started> run(Loop loop, const DeletionTracker* deletions, bool forbidden);

 private:
  ScaleDownHeld hold(Time now, bool forbidden) const;
  std::vector<Deletion> within_budgets(const std::vector<Deletion>& due) const;
  std::vector<Deletion> legacy_choice(std::vector<Deletion> due, Loop& loop);

  Context& context_;
  Cooldowns& cooldowns_;
  UndoneDrains undone_;
  UnneededNodes unneeded_;
  Actuator actuator_;
  ScaleDownHeld reported_{ScaleDownHold::kNone, kLongAgo};
};

}  // namespace scalerace::autoscaler
