#pragma once

#include <vector>

#include "models/api/store.h"
#include "models/cluster/workloads.h"

namespace scalerace::cluster {

// Node objects, with what the node lifecycle controller and the pod collector do when one falls silent
// or goes.
class Nodes {
 public:
  Nodes(Environment& environment, ClusterSnapshot& snapshot, Pods& pods, Scheduler& scheduler,
        Workloads& workloads);

  api::Store<Node>& store() { return store_; }

  void settle(MachineId node, GroupId group, ShapeId shape);
  void register_node(MachineId node, GroupId group, ShapeId shape, RecordId cause);
  void become_ready(MachineId node);
  void finish_starting(MachineId node);
  // Its instance is dead. The control plane notices only later.
  void fall_silent(MachineId node, RecordId cause);
  Status remove(MachineId node, const Origin& origin);

  // Those that a drain would evict: no DaemonSet's.
  std::vector<PodInfo> evictable_pods(MachineId node) const;
  // Of those, the ones that are not leaving already.
  int busy_pods(MachineId node) const;

 private:
  void on_commit(const Node* before, Node* after, const Origin& origin);
  void mark_unreachable(MachineId node, RecordId cause);
  void evict_from_unreachable(const Node& node);
  void collect_pods(MachineId node, RecordId cause);
  std::vector<PodInfo> bound_pods(MachineId node) const;

  Environment& environment_;
  ClusterSnapshot& snapshot_;
  Pods& pods_;
  Scheduler& scheduler_;
  Workloads& workloads_;
  api::Store<Node> store_;
  Duration collector_phase_;
  std::vector<Time> next_taint_;  // by zone
};

}  // namespace scalerace::cluster
