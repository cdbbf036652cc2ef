#pragma once

#include "models/common/log_message.h"

namespace scalerace::logs {

// The meaning of a line. The tables have its text, and the fields of a fact that it fills.
enum class MessageKind : uint8_t {
  // Any program.
  kFlag,
  kDate,
  kThrottled,

  // The autoscaler: its process and loop.
  kAutoscalerStarted,
  kProvider,
  kNodeCapacity,
  kLoop,
  kClusterUnhealthy,
  // Scale-up.
  kNoPendingPods,
  kPodPending,
  kMorePodsPending,
  kPodCovered,
  kUpcoming,
  kEstimated,
  kPlan,
  kIncreasingSize,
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
  kDrained,
  kRemovingUnregistered,
  kMarkingUnregistered,
  kRemovingMarked,
  kRemovingErrored,
  kRepairing,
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
  kAlreadyMarked,
  kAlreadyTerminating,
  kDecreased,
  kUnchanged,
  kUpdateFailed,
  // Its provider for AWS.
  kSettingAsg,
  kTerminatingInstance,
  kAsgRead,

  // MCM's manager.
  kManagerStarted,
  kDeploymentRead,
  kLedgerRead,
  kScalingDetected,
  kSetScaled,
  kSetRead,
  kSetResized,
  kTooMany,
  kTooFew,
  kDeletingFailed,
  kDeletingMachine,
  kCreatedMachine,
  kFrozen,
  kUnfrozen,

  // The machine controller.
  kInstanceCreated,
  kCreateError,
  kJoined,
  kJoinTimedOut,
  kRunning,
  kBackingNode,
  kTerminating,
  kEvicting,
  kMachineGone,

  // Workloads.
  kRescaled,
  kHpaBounds,
  kReplicaSetScaled,
};

}  // namespace scalerace::logs
