#include "models/autoscaler/undone_drains.h"

namespace scalerace::autoscaler {
namespace {

// A later scale-up is taken to have another reason than the drain.
constexpr Duration kAftermath = 2min;

}  // namespace

void UndoneDrains::drain_started(GroupId group, const DeletionTracker& running, Time now) {
  if (context_.protocol.record_scale_ups)
    recent_[group] = {context_.target(group) - running.in_group(group), demand(), now};
}

void UndoneDrains::scaled_up(Time now) {
  for (const auto& [group, drain] : std::exchange(recent_, {})) {
    if (now - drain.last_seen <= kAftermath + context_.flags.scan_interval && drain.demand.holds(demand()))
      undone_[group] = drain;
  }
}

void UndoneDrains::update(const DeletionTracker& running, Time now) {
  for (auto& [group, drain] : recent_) {
    if (running.in_group(group) > 0) drain.last_seen = now;
  }
  if (undone_.empty()) return;
  const Resources wanted = demand();
  std::erase_if(undone_, [&](const auto& entry) { return !wanted.holds(entry.second.demand); });
}

bool UndoneDrains::forbids_drain(GroupId group, const DeletionTracker& running) const {
  const auto undone = undone_.find(group);
  return undone != undone_.end() &&
         context_.target(group) - running.in_group(group) - 1 <= undone->second.nodes_left;
}

Resources UndoneDrains::demand() const {
  Resources all;
  for (size_t index = 0; index < context_.catalog.workloads().size(); ++index) {
    const WorkloadId workload = WorkloadId::at(index);
    if (context_.catalog.is_daemon_set(workload)) continue;
    const int replicas = context_.cluster.workloads.scale(workload).replicas;
    for (size_t kind = 0; kind < Resources::kCount; ++kind)
      all.amount[kind] += replicas * context_.catalog.request(workload).amount[kind];
  }
  return all;
}

}  // namespace scalerace::autoscaler
