#pragma once

#include "models/common/log_message.h"
#include "sim/enum_names.h"

// Which kinds of message have what in common.
namespace scalerace::logs {

// Whether the line ends a call that the autoscaler's loop was waiting for.
constexpr bool is_reply(MessageKind kind) {
  using enum MessageKind;
  return is_any(kind, kScaleUpFailed, kUnregisteredSkipped, kBatchFailed, kRemovedUnregistered,
                kRemovedErrored, kRepaired, kRepairFailed);
}

// Whether the autoscaler's loop writes the line, and not its provider or a deletion that runs beside it.
constexpr bool is_written_by_loop(MessageKind kind) {
  using enum MessageKind;
  return is_reply(kind) ||
         is_any(kind, kNodeCapacity, kLoop, kClusterUnhealthy, kNoPendingPods, kPodPending, kMorePodsPending,
                kPodCovered, kUpcoming, kEstimated, kPlan, kIncreasingSize, kScaleUpFinished,
                kScaleUpTimedOut, kLaunchesFailed, kBackoff, kNodeSeen, kNodeUnneeded, kAtMinimum,
                kRemovingEmpty, kDraining, kRemovingUnregistered, kMarkingUnregistered, kRemovingMarked,
                kRemovingErrored, kRepairing);
}

// Whether the fact's `group` is a MachineSet.
constexpr bool is_about_set(MessageKind kind) {
  using enum MessageKind;
  return is_any(kind, kScalingDetected, kSetScaled, kSetRead, kSetResized, kTooMany, kTooFew, kDeletingFailed,
                kDeletingMachine, kCreatedMachine, kFrozen, kUnfrozen);
}

// Whether the fact's `name` is a machine that has a Node.
constexpr bool names_node(MessageKind kind) {
  using enum MessageKind;
  return is_any(kind, kNodeCapacity, kNodeSeen, kNodeUnneeded, kAtMinimum, kRemovingEmpty, kDraining,
                kDrained, kNodeRemoved, kTaintReleased, kJoined, kRunning, kEvicting);
}

// Whether the fact's `name` is a machine, with or without a Node.
constexpr bool names_machine(MessageKind kind) {
  using enum MessageKind;
  return names_node(kind) ||
         is_any(kind, kRemovingUnregistered, kMarkingUnregistered, kAlreadyMarked, kAlreadyTerminating,
                kTerminatingInstance, kDeletingMachine, kCreatedMachine, kInstanceCreated, kCreateError,
                kJoinTimedOut, kBackingNode, kTerminating, kMachineGone);
}

}  // namespace scalerace::logs
