#pragma once

#include "models/autoscaler/settings.h"
#include "models/common/message_kind.h"

namespace scalerace::logs {

// The log messages of the Cluster Autoscaler and its providers.
inline MessageTable autoscaler_messages() {
  using enum MessageKind;
  using enum Repeats;
  static constexpr Message kMessages[] = {
      {kAutoscalerStarted, "Cluster Autoscaler 1.<text>"},
      {kProvider, "Building <name> cloud provider", kFold},
      {kNodeCapacity, "Worker pool node used to form template is <name> and its capacity is cpu: <text>",
       kFold},
      {kLoop, "Starting main loop", kFoldWhileQuiet},
      {kClusterUnhealthy, "Cluster is not ready for autoscaling"},

      {kNoPendingPods, "No unschedulable pods", kFoldWhileQuiet},
      {kPodPending, "Pod <name> is unschedulable", kFoldWhileQuiet},
      {kMorePodsPending, "<count> other pods are also unschedulable", kFoldWhileQuiet},
      {kPodCovered, "Pod <name> can be moved to template-node-for-", kFoldWhileQuiet},
      {kPodCovered, "Pod <name> marked as unschedulable can be scheduled on <>template-node-for-",
       kFoldWhileQuiet},
      {kUpcoming, "Upcoming <count> nodes", kFoldWhileQuiet},
      {kEstimated, "Estimated <count> nodes needed in <group>"},
      // A plan may go on with further groups.
      {kPlan, "Final scale-up plan: [{<group> <before>-><size> (max: <max>)}"},
      {kPlan, "pod triggered scale-up: [{<group> <before>-><size> (max: <max>)}"},
      {kIncreasingSize, "Scale-up: setting group <group> size to <size>"},
      {kScaleUpFailed, "Failed to scale up: <text>"},
      {kScaleUpFinished, "Scale up in group <group> finished successfully in <length>"},
      {kScaleUpTimedOut, "Scale-up timed out for node group <group> after <length>"},
      {kLaunchesFailed, "Failed adding <count> nodes (<>) to group <group> due to <name>;"},
      {kBackoff, "Disabling scale-up for node group <group> until <text> m="},

      {kNodeSeen, "Node <name> is not suitable for removal", kFold},
      {kNodeSeen, "Node <name> unremovable: ", kFold},
      {kNodeSeen, "Node <name> is underutilized", kFold},
      {kNodeSeen, "Node <name> - <> utilization ", kFold},
      {kNodeSeen, "Node <name> - <> requested is ", kFold},
      {kNodeUnneeded, "<name> was unneeded for <length>", kFoldWhileQuiet},
      {kAtMinimum, "Skipping <name> - node group min size reached (current: <size>, min: <min>)", kFold},
      {kNodeSeen, "Skipping <name> - node group min size reached", kFold},
      {kRemovingEmpty, "Scale-down: removing empty node <name>"},
      {kDraining, "Scale-down: removing node <name>, utilization: <>pods to reschedule: <text>"},
      {kDrained, "All pods removed from <name>"},
      {kRemovingUnregistered, "Removing unregistered node <name>"},
      {kMarkingUnregistered, "Marking unregistered node <name> for removal"},
      {kRemovingMarked, "Removing <count> unregistered nodes for node group <group>"},
      {kRemovingErrored, "Deleting <count> from <group> node group because of create errors"},
      {kRepairing, "Decreasing size of <group>, expected=<before> current=<size> "},

      {kNodeRemoved, "node removed by cluster autoscaler"},
      {kTaintReleased, "Successfully released ToBeDeleted<> on node <name>"},
      {kScaleDownFailed, "Scale-down: couldn't delete <>node \"<name>\"<>error: <text>"},
      {kScaleDownFailed, "Failed to delete <name>: <text>"},
      {kUnregisteredSkipped, "Failed to remove node <name>: <text>"},
      {kUnregisteredSkipped, "No node group for node <name>, skipping", kFoldWhileQuiet},
      {kBatchFailed, "Error while trying to delete nodes from <group>: <text>"},
      {kBatchFailed, "Failed to remove <> unregistered nodes from node group <group>: <text>"},
      {kRemovedUnregistered, "Some unregistered nodes were removed"},
      {kRemovedErrored, "Some nodes that failed to create were removed"},
      {kRepaired, "Some node group target size was fixed"},
      {kRepairFailed, "Failed to fix node group sizes: <text>"},

      {kDeleteRequested, "Received request to delete nodes:- [<text>]"},
      {kDeleteRequested, "for NodeGroup <group>, Received request to delete nodes:- [<text>]"},
      {kMachinesOfNodes, "Expected to remove following {machineRef: corresponding node} pairs map[<text>]"},
      {kAlreadyMarked, "Machine <name> priority is already set to 1"},
      {kAlreadyTerminating, "Machine <name> is already being terminated"},
      {kDecreased,
       "MachineDeployment <group> size decreased from <before> to <size>, TriggerDeletionByMCM Annotation "
       "Value: <text>"},
      {kDecreased, "MachineDeployment <group> size decreased to <size>"},
      {kUnchanged, "MachineDeployment <group> is already set to <size>,"},
      {kUpdateFailed, "Unable to update MachineDeployment object <group>, Error: <text>"},
      {kUpdateFailed, "Unable to perform update on MachineDeployment object <group>, Error: <text>"},

      {kSettingAsg, "Setting asg <group> size to <size>"},
      {kTerminatingInstance, "Terminating EC2 instance: <name>"},
      {kAsgRead, "Updated ASG cache for <group>. min/max/current is <min>/<max>/<size>", kFold},
  };
  return {autoscaler::kActor, kMessages};
}

}  // namespace scalerace::logs
