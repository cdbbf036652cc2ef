#pragma once

#include <map>
#include <optional>
#include <string>

#include "models/cluster/cluster_snapshot.h"
#include "models/common/explain/query.h"

namespace scalerace::explain {

// The first of the scheduler's filters that keeps a pod off a node.
enum class Filter : uint8_t {
  kNone,
  kNotReady,
  kClosed,
  kSelector,
  kTaint,
  kCpu,
  kMemory,
  kPodCount,
  kExtendedResource,
  kStartupTaint,
  kAntiAffinity,
  kSpread,
};
using NodesByFilter = std::map<Filter, int>;

// Words to follow `3 nodes`.
const char* words_for(Filter filter);
// Such as `2 nodes not Ready and 1 node with too little CPU`.
std::string describe(const NodesByFilter& nodes);
// Why no new node of the group could take the pod.
Filter filter_of_template(const Catalog& catalog, WorkloadId workload, GroupId group);

// The nodes and pods at the time in question, to be judged by the scheduler's own filters.
class Placement {
 public:
  explicit Placement(const Query& query);

  // What each node says to the first of so many further pods that finds no room. Nothing if all do.
  std::optional<NodesByFilter> judge(WorkloadId workload, int64_t pods);
  // The same for the node's own pods of that workload, as they move off it.
  // `taints` are those with which the node still counts as an empty domain, if it does.
  std::optional<NodesByFilter> judge_move(WorkloadId workload, const MachineState& node,
                                          std::optional<StateTaints> taints);

  // The spread constraint or the anti-affinity that keeps the pods off nodes with room, if one does.
  std::optional<Reason> topology_rule(WorkloadId workload, const NodesByFilter& nodes, Actor actor) const;
  // That rule of the pods, with the change that drops it. Its headline is only the rule's name.
  Reason topology_rule(WorkloadId workload, Filter filter) const;
  // Such as `the emptiest zone is c, with 0 such pods`.
  std::string describe_skew(WorkloadId workload) const;

 private:
  Filter filter_of(WorkloadId workload, cluster::Slot slot) const;

  const Query& query_;
  cluster::ClusterSnapshot snapshot_;
};

}  // namespace scalerace::explain
