#pragma once

#include <optional>

#include "models/autoscaler/cluster_state_registry.h"

namespace scalerace::autoscaler {

// The steps of a loop that give back capacity which never arrived. Each may end the loop, and none has a
// memory: it asks again in every loop for as long as the provider lists the instance.
class Repairs {
 public:
  Repairs(Context& context, ClusterStateRegistry& registry) : context_(context), registry_(registry) {}

  // Whether any of the steps has something to do, or the cluster is unhealthy.
  bool needed(Time now) const;

  Task<> cancel_timed_out_scale_ups(Loop loop);
  Task<std::optional<LoopExit>> remove_old_unregistered(Loop loop);
  Task<std::optional<LoopExit>> remove_errored(Loop loop);
  Task<std::optional<LoopExit>> fix_sizes(Loop loop);

 private:
  std::vector<Instance> permitted(GroupId group, ScaleDownReason reason,
                                  std::vector<Instance> instances) const;
  int removable_unregistered(GroupId group) const;

  Context& context_;
  ClusterStateRegistry& registry_;
};

}  // namespace scalerace::autoscaler
