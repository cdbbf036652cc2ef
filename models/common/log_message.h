#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "models/objects/actor.h"

// All that a program's table of log messages needs.
namespace scalerace::logs {

// What a line says. The tables have the words, and which of a fact's fields they fill.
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
  kRaising,
  kRaiseFailed,
  kOrderFinished,
  kOrderTimedOut,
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
  kThawed,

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

// Of a run of like lines only the first and the last need be kept, so that memory follows what happened
// and not how long the log is.
enum class Repeats : uint8_t {
  kKept,
  kFoldWhileQuiet,  // a run ends at any line that is kept
  kFold,            // a run ends when its figures change
};

struct Message {
  MessageKind says;
  std::string_view form;  // a Pattern (pattern.h)
  Repeats repeats = Repeats::kKept;
};

// The messages of one program. The first that matches a line counts.
struct MessageTable {
  Actor actor;
  std::span<const Message> messages;
};

}  // namespace scalerace::logs
