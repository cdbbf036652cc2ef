#pragma once

#include "models/common/log_message.h"

namespace scalerace::logs {

// What any program may log, and the events of Deployments.
inline MessageTable common_messages() {
  using enum MessageKind;
  using enum Repeats;
  static constexpr Message kMessages[] = {
      {kFlag, "FLAG: --<name>=<text>", kFold},
      // Go prints these in the zone of klog's headers: <text> is the date and <name> the offset.
      {kDate, "Scale down status: <>lastScaleUpTime=<text> <> <name> ", kFold},
      {kDate, "Refreshed ASG list, next refresh after <text> <> <name> ", kFold},
      {kDate, "Machine drain ended on <text> <> <name> ", kFold},
      // <name> is the HTTP method and <text> the resource.
      {kThrottled,
       "Waited for <length> due to client-side throttling<>request: "
       "<name>:<>.sapcloud.io/<>/namespaces/<>/<text>/",
       kFoldWhileQuiet},
      {kThrottled,
       "Throttling request took <length>, request: <name>:<>.sapcloud.io/<>/namespaces/<>/<text>/",
       kFoldWhileQuiet},
      {kReplicaSetScaled, "Scaled <> replica set <text> from <before> to <size>"},
      {kReplicaSetScaled, "Scaled <> replica set <text> to <size> from <before>"},
      {kReplicaSetScaled, "Scaled <> replica set <text> to <size>"},
  };
  return {actors::kCluster, kMessages};
}

}  // namespace scalerace::logs
