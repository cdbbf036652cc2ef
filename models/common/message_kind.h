#pragma once

#include "models/common/log_message.h"

namespace scalerace::logs {

// The meaning of a line. The tables have its text, and the fields of a fact that it fills.
enum class MessageKind : uint8_t {
  // Any program.
  kFlag,
  kDate,
  kThrottled,
  kMcmStarted,  // both of its programs write the same line
  kLeaseLost,

  // The autoscaler: its process and loop.
  kAutoscalerStarted,
  kOptions,
  kProvider,
  kNodeCapacity,
  kLoop,
  kClusterUnhealthy,
  kLoopFailed,
  kLoopError,  // one that no table lists, so the loop may have gone on
  kLoopWentOn,
  // Scale-up.
  kNoPendingPods,
  kPodPending,
  kMorePodsPending,
  kPodCovered,
  kUpcoming,
  kGroupRuledOut,
  kEstimated,
  kPlan,
  kIncreasingSize,
  kIncreased,
  kScaleUpFailed,
  kScaleUpFinished,
  kScaleUpTimedOut,
  kLaunchesFailed,
  kBackoff,
  // Choosing what to remove.
  kNodeSeen,
  kNodeUnneeded,
  kAtMinimum,
  kRemovingEmpty,
  kDraining,
  kPodDeleted,
  kDrained,
  kRemovingUnregistered,
  kMarkingUnregistered,
  kRemovingMarked,
  kCapped,
  kRemovingErrored,
  kRepairing,
  kReverting,
  // How a removal ended.
  kNodeRemoved,
  kTaintReleased,
  kScaleDownFailed,
  kUnregisteredSkipped,
  kBatchFailed,
  kRemovedUnregistered,
  kRemovedErrored,
  kRepaired,
  kRepairFailed,
  // Its provider for MCM.
  kDeleteRequested,
  kMachinesOfNodes,
  kCordoning,
  kMarked,
  kUnmarked,
  kAlreadyMarked,
  kLeftOut,
  kAlreadyTerminating,
  kDecreased,
  kUnchanged,
  kUpdateFailed,
  // Its provider for AWS.
  kSettingAsg,
  kTerminatingInstance,
  kAsgRead,
  kActivityFailed,

  // MCM's manager.
  kMcmVersion,
  kDeploymentRead,
  kLedgerRead,
  kScalingDetected,
  kSetScaled,
  kSetRead,
  kSetResized,
  kTooMany,
  kTooFew,
  kDeletingStale,
  kFoundMarked,
  kDeletingMachine,
  kMachineDeleted,
  kCreatedMachine,
  kFreezing,
  kFrozen,
  kUnfrozen,

  // The machine controller.
  kInstanceCreated,
  kCreateError,
  kJoined,
  kJoinTimedOut,
  kUnhealthy,
  kRejoined,
  kReplacementWaits,
  kHealthTimedOut,
  kNodeDeleted,
  kRunning,
  kBackingNode,
  kTerminating,
  kEvicting,
  kEvictionRefused,
  kMachineGone,

  // Workloads.
  kRescaled,
  kRescaleFailed,
  kHpaBounds,
  kReplicaSetScaled,
  kPodScheduled,
};

}  // namespace scalerace::logs
