#pragma once

#include <optional>

#include "models/cluster/cluster.h"

// The steps of a drain by EKS or a termination handler. They are no scaling controllers, so they read the
// true state, and no API fault affects them.
namespace scalerace::asg {

// Between attempts to evict, as in `kubectl drain`.
constexpr Duration kDrainPeriod = 5s;
// How long EKS tries to drain a node.
constexpr Duration kDrainTimeout = 15min;

// Who drains a node before the group terminates it, if anyone does.
std::optional<Actor> drainer_of(const NodeGroupSpec& group);
// Who drains a node that has had its interruption notice.
std::optional<Actor> notice_drainer_of(const NodeGroupSpec& group);

// Does nothing if the Node is missing, or takes no pods already.
void cordon(cluster::Cluster& cluster, MachineId node, const Origin& origin);
// One attempt, within the disruption budgets. Returns whether the drain is over: only DaemonSet pods are
// left, or the Node or its instance is no more.
bool drain_once(cluster::Cluster& cluster, MachineId node, const Origin& origin);
// Whatever the budgets say.
void delete_pods(cluster::Cluster& cluster, MachineId node, const Origin& origin, Duration grace = kNever);

}  // namespace scalerace::asg
