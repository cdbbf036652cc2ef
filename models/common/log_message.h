#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "models/objects/actor.h"

// Everything that a program's table of log messages needs.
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

// When a line repeats, only the first and the last need to be kept. Memory then grows with what happened,
// not with the length of the log.
enum class Repeats : uint8_t {
  kKept,
  kFoldWhileQuiet,  // a run ends at any line that is kept
  kFold,            // a run ends when its numbers change
};

struct Message {
  MessageKind kind;
  std::string_view form;  // a Pattern (pattern.h)
  Repeats repeats = Repeats::kKept;
};

// The messages of one program. The first that matches a line counts.
struct MessageTable {
  Actor actor;
  std::span<const Message> messages;
};

}  // namespace scalerace::logs
