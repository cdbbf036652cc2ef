#pragma once

#include <map>
#include <set>
#include <string>

#include "recording/context.h"
#include "recording/facts/placement_judge.h"

namespace scalerace::recording {

// Shows the real Nodes, Pods and volumes to a PlacementJudge, from the set-up on.
//
// It also says when a pod's rules forbid a group's new nodes, which excuses a pending pod. In a simulation
// the autoscaler says so itself, but a real one's log does not say when that ends.
class PlacementWatch {
 public:
  explicit PlacementWatch(Context& context);
  PlacementWatch(const PlacementWatch&) = delete;
  PlacementWatch& operator=(const PlacementWatch&) = delete;

  PlacementVerdict finish() { return judge_.finish(); }

 private:
  void on_node(const Json& node, bool gone);
  void on_pod(const Json& pod, bool gone);
  void follow_volumes();
  void review();

  Context& context_;
  PlacementJudge judge_;
  std::map<std::string, PodId> ids_;  // by UID
  size_t volumes_followed_ = 0;
  std::set<std::pair<GroupId, WorkloadId>> forbidden_;
};

}  // namespace scalerace::recording
