#pragma once

#include <map>
#include <optional>
#include <string>

#include "models/cluster/cluster_snapshot.h"
#include "models/common/explain/placement_rule.h"

namespace scalerace::explain {

using NodesByFilter = std::map<Filter, int>;

// Words to follow `3 nodes`.
const char* words_for(Filter filter);
// Such as `2 nodes not Ready and 1 node with too little CPU`.
std::string describe(const NodesByFilter& nodes);
Filter filter_of(const cluster::ClusterSnapshot& snapshot, const cluster::PodInfo& pod, cluster::Slot slot);
// Why no new node of the group could take the pod.
Filter filter_of_template(const Catalog& catalog, WorkloadId workload, GroupId group);

// The nodes and pods at the time in question, to be judged by the scheduler's own filters.
class Placement {
 public:
  explicit Placement(const Query& query);

  // What each node says to the first of the workload's pending pods that finds no room. Nothing if all do.
  std::optional<NodesByFilter> judge(WorkloadId workload);
  // The same for the node's own pods of that workload, as they move off it.
  // `taints` are those with which the node still counts as an empty domain, if it does.
  std::optional<NodesByFilter> judge_move(WorkloadId workload, const MachineState& node,
                                          std::optional<StateTaints> taints);

  // Whether the volumes of the pod that was last refused let it onto some node of the group.
  bool volumes_allow(GroupId group) const;
  bool volumes_allow(ShapeId shape) const;
  // The rule that keeps that pod off nodes with room, if one does.
  std::optional<Reason> topology_rule(const NodesByFilter& nodes, Actor actor) const;
  // The one that keeps the workload's pending pods off the node that an autoscaler expects of the group.
  Reason rule_on_new_node(WorkloadId workload, GroupId group);
  // Such as `the emptiest zone is c, with 0 such pods`. It may be empty.
  std::string detail(const NodesByFilter& nodes) const;

 private:
  std::optional<NodesByFilter> judge(const std::vector<cluster::PodInfo>& pods);
  std::vector<cluster::PodInfo> pods_of(WorkloadId workload, MachineId node) const;
  Filter refuse(const cluster::PodInfo& pod, cluster::Slot slot);

  const Query& query_;
  cluster::ClusterSnapshot snapshot_;
  cluster::PodInfo refused_;
  std::map<Filter, Refusal> refusals_;  // the first of each kind
};

}  // namespace scalerace::explain
