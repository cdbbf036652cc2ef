#include "checks/group_openings.h"

#include <algorithm>

namespace scalerace {
namespace {

void keep_since(Time& since, bool holds, Time now) { since = holds ? std::min(since, now) : kNever; }

bool upsets_orders(EventKind kind) { return strikes_controller(kind) || kind == EventKind::kCloudFault; }

}  // namespace

void GroupOpenings::apply(const Record& record) {
  if (const auto* began = record.as<record::EventBegan>()) on_event(*began, record.at);
  if (const auto* ended = record.as<record::EventEnded>()) update_room(ended->group, record.at);
  if (const auto* judged = record.as<record::PendingJudged>()) on_verdict(*judged, record.at);
  if (const auto* order = record.as<record::OrderChanged>()) {
    on_order(*order, record.at);
    groups_[order->group.index()].last_news = record.id;
  }
  if (const auto* write = record.as<record::TargetChanged>()) {
    nodes_ += write->reason == SizeReason::kInitial ? write->to : write->to - write->from;
    const int limit = context_->scenario.autoscaler.flags.max_nodes_total;
    keep_since(cluster_room_since_, limit == 0 || nodes_ < limit, record.at);
    update_room(write->group, record.at);
    groups_[write->group.index()].last_news = record.id;
  }
}

Time GroupOpenings::open_since(GroupId group, WorkloadId workload) const {
  const Group& found = groups_[group.index()];
  if (found.order_hit || !context_->catalog.fits(workload, group)) return kNever;
  const auto allowed = allowed_since_.find({group, workload});
  return std::max({found.room_since, found.held_until, cluster_room_since_,
                   allowed == allowed_since_.end() ? Time{} : allowed->second});
}

void GroupOpenings::on_event(const record::EventBegan& event, Time now) {
  if (!upsets_orders(event.kind)) return;
  update_room(event.group, now);
  for (Group& group : groups_) {
    // A restart forgets every order and back-off.
    if (restarts_autoscaler(event)) group = {.room_since = group.room_since, .last_news = group.last_news};
    group.order_hit = group.order_open;
  }
}

void GroupOpenings::on_order(const record::OrderChanged& order, Time now) {
  Group& group = groups_[order.group.index()];
  const Faults& faults = context_->state.faults();
  const bool in_fault = std::ranges::any_of(
      faults.in_force(), [](const ObservedFault& fault) { return upsets_orders(fault.event().kind); });
  // The fault that fails a call may be spent by the time that the call returns.
  const bool just_failed = order.outcome == OrderOutcome::kIncreaseFailed && faults.calm_since() > 0s &&
                           now - faults.calm_since() < 2min;
  const bool hit = group.order_hit || in_fault || just_failed;
  if (hit) group.held_until = std::max(now, order.backoff_until);
  group.order_open = order.open;
  group.order_hit = hit && order.open;
}

void GroupOpenings::on_verdict(const record::PendingJudged& judged, Time now) {
  const std::pair key{judged.group, judged.workload};
  if (judged.verdict == PendingVerdict::kTopologyForbids) allowed_since_[key] = kNever;
  if (judged.verdict != PendingVerdict::kCandidate) return;
  if (const auto found = allowed_since_.find(key); found != allowed_since_.end()) {
    keep_since(found->second, true, now);
  }
}

void GroupOpenings::update_room(GroupId id, Time now) {
  if (!id.valid()) return;
  const NodeGroupSpec& spec = context_->catalog.spec(id);
  const GroupState& group = context_->state.of(id);
  const bool room = spec.autoscaled && group.cloud_faults == 0 && group.target && *group.target < spec.max;
  keep_since(groups_[id.index()].room_since, room, now);
}

}  // namespace scalerace
