#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "models/api/informer.h"
#include "models/autoscaler/waiting_pods.h"
#include "models/cluster/cluster.h"

namespace scalerace::autoscaler {

// The autoscaler's caches of nodes and pods, and the snapshot of them that one loop works on. The snapshot
// is kept from loop to loop and only the changes are applied, so an idle loop costs nothing.
class ClusterView {
 public:
  ClusterView(api::Program& program, cluster::Cluster& cluster, int expendable_cutoff);

  void on_unschedulable(std::function<void(const Pod&)> handler) { on_unschedulable_ = std::move(handler); }
  void take_snapshot();

  cluster::ClusterSnapshot& snapshot() { return snapshot_; }
  const Node* node(MachineId id) const {
    const cluster::Slot slot = snapshot_.slot_of(id);
    return slot != cluster::kNoSlot && snapshot_[slot].present ? &snapshot_[slot].node : nullptr;
  }
  const IdSet<MachineId>& members(GroupId group) const { return groups_[group.index()].members; }
  // Those that are not Ready, are still starting, or are tainted for deletion.
  const IdSet<MachineId>& irregular(GroupId group) const { return groups_[group.index()].irregular; }
  const IdSet<MachineId>& soft_tainted() const { return soft_tainted_; }
  const IdSet<MachineId>& closed() const { return closed_; }  // cordoned, or tainted for deletion
  const std::map<PodClass, WaitingPods>& unschedulable() const { return unschedulable_; }
  bool has_unschedulable(WorkloadId workload) const {
    const auto first = unschedulable_.lower_bound({workload});
    return first != unschedulable_.end() && first->first.workload == workload;
  }
  bool expendable(WorkloadId workload) const { return catalog_.priority(workload) < expendable_cutoff_; }
  uint64_t version() const { return version_; }
  uint64_t version(GroupId group) const { return groups_[group.index()].version; }  // of its nodes alone

  // The caches, which may be ahead of the snapshot.
  const api::Informer<Node>& node_cache() const { return nodes_; }
  const api::Informer<Pod>& pod_cache() const { return pods_; }
  std::vector<cluster::PodInfo> cached_pods_on(MachineId node) const;

 private:
  struct PodUpdate {
    std::optional<Pod> before;
    std::optional<Pod> after;
  };
  struct Group {
    IdSet<MachineId> members;
    IdSet<MachineId> irregular;
    uint64_t version = 0;
  };
  struct Unbound {
    int pods = 0;
    int reported = -1;
  };

  void note_pod(const Pod* before, const Pod* after);
  void apply_volumes();
  void apply_node(MachineId id, GroupId group);
  void apply_pod(const Pod* before, const Pod* after);
  void count_waiting(const Pod* pod, int sign);
  bool on_node(const Pod* pod) const {
    return pod != nullptr && pod->node.valid() && !expendable(pod->workload);
  }

  api::Program& program_;
  const Catalog& catalog_;
  int expendable_cutoff_;
  api::Informer<Node> nodes_;
  api::Informer<Pod> pods_;
  const cluster::Provisioner& provisioner_;  // its volumes are read without a cache
  size_t volumes_applied_ = 0;
  std::function<void(const Pod&)> on_unschedulable_;
  PodId last_unschedulable_;
  std::vector<std::pair<MachineId, GroupId>> changed_nodes_;
  std::vector<PodUpdate> changed_pods_;

  cluster::ClusterSnapshot snapshot_;
  std::vector<Group> groups_;
  IdSet<MachineId> soft_tainted_;
  IdSet<MachineId> closed_;
  std::map<PodClass, WaitingPods> unschedulable_;
  std::vector<Unbound> unbound_;
  IdSet<WorkloadId> unbound_changed_;
  uint64_t version_ = 0;
};

}  // namespace scalerace::autoscaler
