#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/cluster/cluster_snapshot.h"
#include "models/cluster/preemption.h"

namespace scalerace::recording {

// How the real scheduler's choices compare with the model's filters.
struct PlacementVerdict {
  int bindings = 0;
  int pending = 0;                       // pods that were left without a node at the end
  std::vector<std::string> differences;  // a sentence each
};

// Follows the real nodes and pods in a snapshot, and holds each binding and each wait against the model's
// filters.
class PlacementJudge {
 public:
  // Longer than the scheduler's longest back-off.
  static constexpr Duration kPatience = 15s;

  struct Pod {
    cluster::PodInfo info;
    std::string name;
    MachineId node;     // not valid while it is pending
    bool tried = true;  // a busy scheduler may not have come to it yet
  };

  explicit PlacementJudge(const Catalog& catalog) : catalog_(catalog), snapshot_(catalog, true) {}

  void set_node(const Node& node, const std::string& name);
  void remove_node(MachineId node);
  void set_volume(ClaimId claim, int ordinal, int domain);
  // A pod's id must rise with the order of creation.
  void set_pod(const Pod& pod, Time now);
  void remove_pod(PodId pod);
  // To be called every second or so.
  void review(Time now);
  PlacementVerdict finish();

  // For each workload whose rules or volumes matter to a pending pod: whether they keep all of those pods off
  // a new node of the group.
  std::map<WorkloadId, bool> ruled_out(GroupId group);

 private:
  struct Known : Pod {
    bool counted = false;  // it is in the snapshot
    Time since = kNever;   // a pending pod has had a place, or a bound one has been refused
    PodId newest;          // when it was bound
  };

  bool try_counting(Known& pod);
  void count(Known& pod);
  void retry_refused(PodId after_binding);
  void give_up(Known& pod);
  bool has_place(const cluster::PodInfo& pod);

  const Catalog& catalog_;
  cluster::ClusterSnapshot snapshot_;
  cluster::Preemptor preemptor_{catalog_, snapshot_, true};
  std::map<MachineId, std::string> node_names_;
  std::map<PodId, Known> pods_;
  std::vector<PodId> refused_;
  bool changed_ = false;
  PlacementVerdict verdict_;
};

}  // namespace scalerace::recording
