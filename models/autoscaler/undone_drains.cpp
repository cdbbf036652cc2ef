#include "models/autoscaler/undone_drains.h"

#include <algorithm>

namespace scalerace::autoscaler {
namespace {

// A later scale-up is taken to have another reason than the drain.
constexpr Duration kAftermath = 2min;
// By then the pods may lie otherwise, so the drain is worth another try.
constexpr Duration kHold = 3h;

}  // namespace

void UndoneDrains::drain_started(const Deletion& drain, const DeletionTracker& running, Time now) {
  const cluster::ClusterSnapshot& snapshot = context_.view.snapshot();
  const cluster::Slot slot = snapshot.slot_of(drain.node);
  if (!context_.protocol.record_scale_ups || slot == cluster::kNoSlot) return;
  Drain& last = recent_[drain.group];
  last = {context_.target(drain.group) - running.in_group(drain.group), demand(), {}, now};
  for (const cluster::PodInfo& pod : snapshot[slot].pods) last.evicted.insert(pod.workload);
}

void UndoneDrains::scaled_up(const std::vector<Need>& needs, Time now) {
  for (const auto& [group, drain] : recent_) {
    const IdSet<WorkloadId>& evicted = drain.evicted;
    if (now - drain.last_seen <= kAftermath + context_.flags.scan_interval && drain.demand.holds(demand()) &&
        std::ranges::any_of(needs, [&](const Need& need) { return evicted.contains(need.workload); }))
      undone_[group] = drain;
  }
}

void UndoneDrains::update(const DeletionTracker& running, Time now) {
  for (auto& [group, drain] : recent_) {
    if (running.in_group(group) > 0) drain.last_seen = now;
  }
  if (undone_.empty()) return;
  const Resources wanted = demand();
  std::erase_if(undone_, [&](const auto& entry) {
    return now - entry.second.last_seen > kHold || !wanted.holds(entry.second.demand);
  });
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
