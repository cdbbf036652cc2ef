#include "scenarios/format/cluster_size.h"

#include <fmt/core.h>

#include <utility>

#include "input/limits.h"

namespace scalerace {

ClusterSize::ClusterSize(const Scenario& scenario)
    : sizes_(scenario.groups.size()), replicas_(scenario.workloads.size()) {
  for (const WorkloadSpec& workload : scenario.workloads)
    is_daemon_set_.push_back(workload.kind == WorkloadKind::kDaemonSet);
}

void ClusterSize::set(GroupId group, int size) {
  nodes_ += size - std::exchange(sizes_[group.index()], size);
}

void ClusterSize::set(WorkloadId workload, int replicas) {
  int& count = replicas_[workload.index()];
  if (is_daemon_set_[workload.index()]) {
    daemon_sets_ += 1 - std::exchange(count, 1);
  } else {
    replica_sum_ += replicas - std::exchange(count, replicas);
  }
}

bool ClusterSize::within_limits() const { return nodes_ <= limits::kNodes && pods() <= limits::kPods; }

void ClusterSize::enforce(const Location& where, std::string_view when) const {
  limits::enforce(nodes_, limits::kNodes, fmt::format("nodes in all groups{}", when), where,
                  "Lower `size`, `min`, `max` or `copies`.");
  limits::enforce(pods(), limits::kPods, fmt::format("pods in all workloads{}", when), where,
                  "Lower `replicas`, the HPAs' bounds or `copies`.");
}

}  // namespace scalerace
