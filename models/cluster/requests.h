#pragma once

#include <algorithm>
#include <vector>

#include "models/api/client.h"
#include "models/cluster/cluster.h"

// The requests with which a controller empties and removes a node.
namespace scalerace::cluster {

inline Task<api::Reply<std::vector<PodInfo>>> list_evictable_pods(api::Client& client, Cluster& cluster,
                                                                  const Node& node) {
  return client.request<std::vector<PodInfo>>({Resource::kPods, Method::kList, node.group},
                                              [&cluster, id = node.id](std::vector<PodInfo>& pods) {
                                                pods = cluster.nodes.evictable_pods(id);
                                                return Status::kOk;
                                              });
}

inline Task<api::Response> evict_pod(api::Client& client, Cluster& cluster, const PodInfo& pod,
                                     const Origin& origin, Duration grace) {
  api::Call call{Resource::kPods, Method::kEvict, {}, pod.workload};
  call.work = cluster.budgets.conflict_delay(pod.pod, client.next_turn());
  return client.command(
      call, [&cluster, id = pod.pod, origin, grace] { return cluster.budgets.evict(id, origin, grace); });
}

inline Task<api::Response> force_delete_pod(api::Client& client, Cluster& cluster, const PodInfo& pod,
                                            const Origin& origin) {
  return client.command({Resource::kPods, Method::kDelete, {}, pod.workload},
                        [&cluster, id = pod.pod, origin] {
                          cluster.pods.remove_at_once(id, PodEnding::kEvicted, origin);
                          return Status::kOk;
                        });
}

// Not found once the pod is gone.
inline Task<api::Response> look_for_pod(api::Client& client, Cluster& cluster, const PodInfo& pod) {
  return client.command({Resource::kPods, Method::kGet, {}, pod.workload}, [&cluster, id = pod.pod] {
    return cluster.pods.find(id) != nullptr ? Status::kOk : Status::kNotFound;
  });
}

// Not found once no pod of this name is on the node. A StatefulSet's replacement has the same name.
inline Task<api::Response> look_for_name_on(api::Client& client, Cluster& cluster, const PodInfo& pod,
                                            MachineId node) {
  if (cluster.snapshot.catalog().spec(pod.workload).kind != WorkloadKind::kStatefulSet)
    return look_for_pod(client, cluster, pod);
  return client.command(
      {Resource::kPods, Method::kGet, {}, pod.workload}, [&cluster, workload = pod.workload, node] {
        const std::vector<PodInfo> pods = cluster.nodes.evictable_pods(node);
        return std::ranges::count(pods, workload, &PodInfo::workload) > 0 ? Status::kOk : Status::kNotFound;
      });
}

inline Task<api::Response> delete_node(api::Client& client, Cluster& cluster, MachineId node, GroupId group,
                                       const Origin& origin) {
  return client.command({Resource::kNodes, Method::kDelete, group},
                        [&cluster, node, origin] { return cluster.nodes.remove(node, origin); });
}

}  // namespace scalerace::cluster
