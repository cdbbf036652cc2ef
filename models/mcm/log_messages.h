#pragma once

#include "models/common/message_kind.h"
#include "models/mcm/settings.h"

namespace scalerace::logs {

// The log messages of MCM's manager.
inline MessageTable mcm_messages() {
  using enum MessageKind;
  using enum Repeats;
  static constexpr Message kMessages[] = {
      // In the messages about a MachineSet, <group> is the set.
      {kMcmVersion, "machine-controller-manager Version: v<text>"},
      {kDeploymentRead, "Processing the machinedeployment <group> (with replicas <size>)", kFold},
      {kLedgerRead, "MachineDeployment <group> has #<> machine(s) marked for deletion<>[<text>]", kFold},
      {kLedgerRead, "MachineDeployment <group> has #<> machine(s) marked for deletion", kFold},
      {kScalingDetected,
       "Desired replicas annotation value: <before> on machineSet <group>, Spec Desired Replicas value: "
       "<size> "},
      {kSetScaled, "Scaled <> machine set <group> to <size>"},
      {kSetRead, "Processing the machineset <group> with replicas <size>", kFold},
      {kSetResized, "<group> updated. Desired machine count change: <before>-><size>"},
      {kTooMany, "Too many replicas for <>/<group>, need <size>, deleting <count>"},
      {kTooFew, "Too few replicas for MachineSet <group>, need <size>, creating <count>"},
      {kDeletingStale, "Deleting stale machines [<text>]"},
      {kDeletingStale, "Deleting stale machines"},
      {kFoundMarked, "Machine <name> needs to be deleted, since it has <> annotation set to 1"},
      {kDeletingMachine, "Controller <group> deleting machine <name>"},
      {kMachineDeleted, "Deleted machine: <name>"},
      {kMachineDeleted, "Delete machine from machineset <name>"},
      {kCreatedMachine, "Controller <group> created machine <name>"},
      {kFreezing, "SafetyController: Freezing MachineSet <group> "},
      {kFrozen, "SafetyController: Froze MachineSet <group> "},
      {kUnfrozen, "SafetyController: Unfroze MachineSet <group>"},
  };
  return {mcm::kManager, kMessages};
}

// The log messages of the machine controller.
inline MessageTable machine_controller_messages() {
  using enum MessageKind;
  using enum Repeats;
  static constexpr Message kMessages[] = {
      // <text> is the machine's provider ID or its node.
      {kInstanceCreated, "Created new VM for machine: <name> with ProviderID: \"<text>\""},
      {kCreateError, "Error while creating machine <name>: <text>", kFold},
      {kJoined, "Machine <name> successfully joined the cluster with backing node \"<text>\""},
      {kJoined, "Machine <name> successfully joined the cluster"},
      {kJoinTimedOut, "Machine <name> failed to join the cluster in <length> "},
      {kUnhealthy, "Machine <name> is unhealthy - changing Machine", kFold},
      {kRejoined, "Machine <name> successfully re-joined the cluster"},
      {kReplacementWaits, "Cannot mark `Unknown` machine=<name> as `Failed` as max rate-limit reached",
       kFold},
      {kHealthTimedOut, "Machine <name> health checks failing since last <length> "},
      {kHealthTimedOut, "Machine <name> is not healthy since <length> "},
      {kNodeDeleted, "Node \"<text>\" for machine <name> has been deleted. Triggering machine deletion"},
      {kRunning, "reconcileClusterMachine: Start for <name> with phase:\"Running\"", kFold},
      {kBackingNode, "Drain successful for machine <name> ,<>backing node \"<text>\"", kFold},
      {kBackingNode, "Normal delete/drain has been triggerred for machine <name> <>backing node \"<text>\"",
       kFold},
      {kBackingNode, "Machine State has been updated for <name> <>backing node \"<text>\"", kFold},
      {kTerminating, "Machine <name> status updated to terminating", kFold},
      {kEvicting, "Evicting pod <text> from node <name> ", kFold},
      {kEvicting, "Attempting to force-delete the pod:<text> from node <name>", kFold},
      {kEvictionRefused, "Pod <text> couldn't be evicted from node <name>. This may", kFold},
      {kMachineGone, "Machine <name> with providerID <> and nodeName \"<text>\" deleted successfully"},
  };
  return {mcm::kMachineController, kMessages};
}

}  // namespace scalerace::logs
