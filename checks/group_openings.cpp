#include "checks/group_openings.h"

#include <algorithm>

namespace scalerace {
namespace {

void keep_since(Time& since, bool holds, Time now) { since = holds ? std::min(since, now) : kNever; }

}  // namespace

void GroupOpenings::apply(const Record& record) {
  if (const auto* began = record.as<record::EventBegan>()) update_room(began->group, record.at);
  if (const auto* ended = record.as<record::EventEnded>()) update_room(ended->group, record.at);
  if (const auto* write = record.as<record::TargetChanged>()) {
    nodes_ += write->reason == SizeReason::kInitial ? write->to : write->to - write->from;
    const int limit = context_->terms.max_nodes_total;
    keep_since(cluster_room_since_, limit == 0 || nodes_ < limit, record.at);
    update_room(write->group, record.at);
    groups_[write->group.index()].last_write = record.id;
  }
}

Time GroupOpenings::open_since(GroupId group, WorkloadId workload) const {
  if (!context_->catalog.fits(workload, group)) return kNever;
  return std::max({groups_[group.index()].room_since, cluster_room_since_,
                   context_->scaler->excused_until(group, workload)});
}

void GroupOpenings::update_room(GroupId id, Time now) {
  if (!id.valid()) return;
  const NodeGroupSpec& spec = context_->catalog.spec(id);
  const GroupState& group = context_->state.of(id);
  const bool room = spec.autoscaled && group.cloud_faults == 0 && group.target && *group.target < spec.max;
  keep_since(groups_[id.index()].room_since, room, now);
}

}  // namespace scalerace
