#include "models/asg/drain.h"

#include "models/asg/settings.h"

namespace scalerace::asg {

std::optional<Actor> drainer_of(const NodeGroupSpec& group) {
  if (group.managed) return Actor(kEks);
  if (group.settings.get<GroupSettings>().termination_handler == TerminationHandler::kQueue)
    return Actor(kHandler);
  return std::nullopt;
}

// GKE and AKS have a handler built in.
std::optional<Actor> notice_drainer_of(const NodeGroupSpec& group) {
  if (group.managed) return Actor(kEks);
  if (group.cloud != CloudName::kAws ||
      group.settings.get<GroupSettings>().termination_handler != TerminationHandler::kNone)
    return Actor(kHandler);
  return std::nullopt;
}

void cordon(cluster::Cluster& cluster, MachineId node, const Origin& origin) {
  const Node* found = cluster.nodes.store().find(node);
  if (found == nullptr || found->spec.cordoned || found->spec.tainted_since) return;
  cluster.nodes.store().change(node, origin, [](Node& changed) { changed.spec.cordoned = true; });
}

bool drain_once(cluster::Cluster& cluster, MachineId node, const Origin& origin) {
  if (!cluster.cloud.runs(node) || cluster.nodes.store().find(node) == nullptr) return true;
  cordon(cluster, node, origin);
  const std::vector<cluster::PodInfo> pods = cluster.nodes.evictable_pods(node);
  for (const cluster::PodInfo& pod : pods) {
    if (!pod.terminating) cluster.budgets.evict(pod.pod, origin, kNever);
  }
  return pods.empty();
}

void delete_pods(cluster::Cluster& cluster, MachineId node, const Origin& origin, Duration grace) {
  cordon(cluster, node, origin);
  for (const cluster::PodInfo& pod : cluster.nodes.evictable_pods(node))
    cluster.pods.remove(pod.pod, PodEnding::kEvicted, origin, grace);
}

}  // namespace scalerace::asg
