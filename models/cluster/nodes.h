#pragma once

#include <map>
#include <vector>

#include "models/api/store.h"
#include "models/cluster/node_lifecycle.h"
#include "models/cluster/workloads.h"

namespace scalerace::cluster {

// Node objects, with what the pod collector does when one goes.
class Nodes {
 public:
  Nodes(Environment& environment, const Settings& settings, ClusterSnapshot& snapshot, Pods& pods,
        Scheduler& scheduler, Workloads& workloads);

  api::Store<Node>& store() { return store_; }
  NodeLifecycle& lifecycle() { return lifecycle_; }

  void settle(MachineId node, GroupId group, ShapeId shape);
  void register_node(MachineId node, GroupId group, ShapeId shape, RecordId cause);
  void become_ready(MachineId node);
  void finish_starting(MachineId node);
  Status remove(MachineId node, const Origin& origin);
  // An operator's cordon, and its end. False if there is no node to cordon.
  bool cordon(const action::Cordon& what, RecordId began);
  void uncordon(RecordId began);

  // Those that a drain would evict: no DaemonSet's.
  std::vector<PodInfo> evictable_pods(MachineId node) const;
  // Of those, the ones that are not leaving already.
  int busy_pods(MachineId node) const;

 private:
  void on_commit(const Node* before, Node* after, const Origin& origin);
  void collect_pods(MachineId node, RecordId cause);
  std::vector<PodInfo> bound_pods(MachineId node) const;

  Environment& environment_;
  ClusterSnapshot& snapshot_;
  Pods& pods_;
  Scheduler& scheduler_;
  Workloads& workloads_;
  api::Store<Node> store_;
  Duration collector_phase_;
  NodeLifecycle lifecycle_;
  std::map<RecordId, std::vector<MachineId>> cordons_;  // by the event that made them
};

}  // namespace scalerace::cluster
