#pragma once

#include "models/autoscaler/context.h"
#include "models/autoscaler/deletion_tracker.h"

namespace scalerace::autoscaler {

enum class TaintEdit : uint8_t {
  kAddHard,
  kRemoveHard,  // with the cordon, if the flag asks for one
  kAddSoft,
  kRemoveSoft,
  kReopen,  // without the hard taint, and without a cordon that the autoscaler made
};

// Writes on the cached copy first. After a conflict it reads the node again, for up to 5 s.
Task<bool> edit_taints(Context* context, MachineId id, TaintEdit edit, RecordId cause = {});

// What an earlier process left.
Task<> clean_hard_taints(Context* context);

// Makes the soft taints follow the unneeded set, a few in each loop.
Task<> update_soft_taints(Context* context, const IdSet<MachineId>* unneeded, Random order);

// Reopens nodes that nothing is removing. `deletions` must date from before the provider's refresh, so
// that a deletion which has just ended shows in one of the two.
Task<> lift_stray_taints(Context* context, DeletionTracker deletions);

}  // namespace scalerace::autoscaler
