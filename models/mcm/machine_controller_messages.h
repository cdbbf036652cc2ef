#pragma once

#include "models/common/log_message.h"
#include "models/mcm/settings.h"

namespace scalerace::logs {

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
      {kRunning, "reconcileClusterMachine: Start for <name> with phase:\"Running\"", kFold},
      {kBackingNode, "Drain successful for machine <name> ,<>backing node \"<text>\"", kFold},
      {kBackingNode, "Normal delete/drain has been triggerred for machine <name> <>backing node \"<text>\"",
       kFold},
      {kBackingNode, "Machine State has been updated for <name> <>backing node \"<text>\"", kFold},
      {kTerminating, "Machine <name> status updated to terminating", kFold},
      {kEvicting, "Evicting pod <text> from node <name> ", kFold},
      {kMachineGone, "Machine <name> with providerID <> and nodeName \"<text>\" deleted successfully"},
  };
  return {mcm::kMachineController, kMessages};
}

}  // namespace scalerace::logs
