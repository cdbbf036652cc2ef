#pragma once

#include <string>
#include <vector>

#include "models/objects/ids.h"
#include "models/objects/node_group_spec.h"
#include "models/objects/resources.h"
#include "models/objects/workload_spec.h"

namespace scalerace {

// How a workload's pods stand to a group's nodes, from labels and taints alone.
struct Match {
  bool selected = false;   // by the node selector and required node affinity
  bool tolerated = false;  // the group's lasting taints
  bool tolerates_startup = false;
  int16_t preference = 0;       // the weights of the preferred node affinity terms that hold
  int16_t disliked_taints = 0;  // PreferNoSchedule taints that are not tolerated

  bool allowed() const { return selected && tolerated; }
  auto operator<=>(const Match&) const = default;
};

// All that is fixed about a scenario's groups and workloads, worked out once for every run of it, so that
// no name is compared while it runs.
class Catalog {
 public:
  Catalog(std::vector<NodeGroupSpec> groups, std::vector<WorkloadSpec> workloads);

  const std::vector<NodeGroupSpec>& groups() const { return groups_; }
  const std::vector<WorkloadSpec>& workloads() const { return workloads_; }
  const NodeGroupSpec& spec(GroupId group) const { return groups_[group.index()]; }
  const WorkloadSpec& spec(WorkloadId workload) const { return workloads_[workload.index()]; }

  const Resources& allocatable(GroupId group) const { return group_facts_[group.index()].allocatable; }
  // What a fresh node has left beside its DaemonSet pods.
  const Resources& room(GroupId group) const { return group_facts_[group.index()].room; }
  const std::vector<WorkloadId>& daemon_sets(GroupId group) const {
    return group_facts_[group.index()].daemon_sets;
  }
  // With those of the zone and the machine type.
  const Labels& labels(GroupId group) const { return group_facts_[group.index()].labels; }
  // From 0 to zones() - 1, or -1 for a group without a zone label.
  int zone(GroupId group) const { return group_facts_[group.index()].zone; }
  int zones() const { return zones_; }

  const Resources& request(WorkloadId workload) const { return requests_[workload.index()]; }
  // The same for workloads whose request and matches are the same, and counted from 0.
  int shape(WorkloadId workload) const { return workload_facts_[workload.index()].shape; }
  int priority(WorkloadId workload) const { return workload_facts_[workload.index()].priority; }
  bool is_daemon_set(WorkloadId workload) const { return workload_facts_[workload.index()].daemon_set; }
  const Match& match(WorkloadId workload, GroupId group) const {
    return matches_[workload.index() * group_count_ + group.index()];
  }
  // Whether a fresh node of the group holds one of the workload's pods beside its DaemonSet pods.
  bool fits(WorkloadId workload, GroupId group) const {
    return match(workload, group).allowed() && room(group).holds(request(workload));
  }

  // The autoscaler's measure: the larger of the cpu and memory shares, or on a GPU node that of the GPUs.
  // `used` includes the DaemonSet pods' `daemons`; if they are ignored they leave both sides.
  double utilization(GroupId group, const Resources& used, const Resources& daemons,
                     bool ignore_daemons) const;
  bool has_gpu(GroupId group) const { return gpu_ != 0 && allocatable(group).amount[gpu_] > 0; }
  bool wants_gpu(WorkloadId workload) const { return gpu_ != 0 && request(workload).amount[gpu_] > 0; }

 private:
  struct GroupFacts {
    Resources allocatable;
    Resources room;
    std::vector<WorkloadId> daemon_sets;
    Labels labels;
    int zone = -1;
  };

  // What is asked for every pod, apart from the large specs.
  struct WorkloadFacts {
    int shape = 0;
    int priority = 0;
    bool daemon_set = false;
  };

  void name_resources();
  void describe_workloads();
  Resources to_resources(const ResourceList& list) const;
  void describe_groups();
  void match_workloads();
  void find_shapes();

  std::vector<NodeGroupSpec> groups_;
  std::vector<WorkloadSpec> workloads_;
  size_t group_count_ = groups_.size();  // asked too often to be divided out each time
  std::vector<std::string> resource_names_{"cpu", "memory", "pods"};
  size_t gpu_ = 0;  // its position among them, or 0
  int zones_ = 0;
  std::vector<GroupFacts> group_facts_;
  std::vector<WorkloadFacts> workload_facts_;
  std::vector<Resources> requests_;
  std::vector<Match> matches_;
};

}  // namespace scalerace
