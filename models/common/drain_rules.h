#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/api/informer.h"
#include "models/cluster/cluster.h"

namespace scalerace {

// Upstream: drain.BlockingPodReason, and the UnremovableReason NoPlaceToMovePods.
enum class BlockingReason : uint8_t {
  kMinReplicasReached,
  kNotReplicated,
  kCustomController,  // upstream counts it as not replicated
  kUnmovableKubeSystemPod,
  kNotSafeToEvictAnnotation,
  kLocalStorageRequested,
  kNotEnoughPdb,
  kNoPlaceToMovePods,
};

struct BlockingPod {
  BlockingReason reason{};
  WorkloadId workload;
};

// Upstream: options.NodeDeleteOptions.
struct NodeDeleteOptions {
  bool skip_nodes_with_system_pods = false;
  bool skip_nodes_with_local_storage = false;
  std::optional<Duration> system_pod_timeout;  // a kube-system pod that is older no longer blocks
  bool skip_nodes_with_custom_controller_pods = false;
  int min_replica_count = 0;
  bool budgets_hold_safe_pods = false;  // despite `safe-to-evict: true`
  bool waits_for_completion = false;    // of pods with `safe-to-evict: on-completion`
};

// A cache of the workloads whose pods some drain rule could block. Most cannot, and skip the rules.
class BlockableWorkloads {
 public:
  void refresh(const Environment& environment, const cluster::Workloads& workloads, bool all);
  bool contains(WorkloadId workload) const { return blockable_[workload.index()]; }

 private:
  std::vector<bool> blockable_;
  std::optional<uint64_t> updates_seen_;
};

// Which of a node's pods need a new place, and whether one of them blocks the drain.
class DrainRules {
 public:
  // `pods` is the pod cache of the controller that asks.
  DrainRules(const Environment& environment, cluster::Cluster& cluster, const api::Informer<Pod>& pods,
             NodeDeleteOptions options)
      : environment_(environment),
        catalog_(environment.catalog),
        cluster_(cluster),
        pods_(pods),
        options_(options) {}

  // After this time the pod is no longer waited for, and takes no part in utilization.
  Time long_terminating_at(const cluster::PodInfo& pod) const;
  bool is_long_terminating(const cluster::PodInfo& pod, Time now) const {
    return pod.terminating && long_terminating_at(pod) < now;
  }
  // Upstream: the oncompletion rule. Such a pod is not moved, and its node stays until it has finished.
  bool is_left_to_complete(const cluster::PodInfo& pod) const {
    return options_.waits_for_completion && cluster_.workloads.evicts_on_completion(pod.workload);
  }
  bool awaits_completion(const std::vector<cluster::PodInfo>& pods, Time now) const;

  // Upstream: the daemonset, longterminating and oncompletion rules.
  bool must_move(const cluster::PodInfo& pod, Time now) const {
    return !catalog_.is_daemon_set(pod.workload) && !is_long_terminating(pod, now) &&
           !is_left_to_complete(pod);
  }
  void keep_pods_to_move(std::vector<cluster::PodInfo>& pods, Time now) const {
    std::erase_if(pods, [&](const cluster::PodInfo& pod) { return !must_move(pod, now); });
  }
  // This and `spend_budgets` take the pods that must move.
  std::optional<BlockingPod> blocking_pod(const std::vector<cluster::PodInfo>& pods, Time now);

  // Counts the pods against their disruption budgets, for the nodes that are simulated after this one.
  // False if a budget does not allow them all at once.
  bool spend_budgets(const std::vector<cluster::PodInfo>& pods);
  void restore_budgets() { spent_.clear(); }

 private:
  std::optional<BlockingReason> blocking_reason(const cluster::PodInfo& pod, Time now) const;
  std::optional<BlockingReason> budget_reason(WorkloadId workload) const;
  bool past_system_pod_timeout(PodId id, Time now) const;

  const Environment& environment_;
  const Catalog& catalog_;
  cluster::Cluster& cluster_;
  const api::Informer<Pod>& pods_;
  NodeDeleteOptions options_;
  std::map<WorkloadId, int> spent_;  // by budget
  BlockableWorkloads blockable_;
};

}  // namespace scalerace
