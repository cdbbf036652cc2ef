#include "models/autoscaler/awaited_nodes.h"

#include <algorithm>
#include <iterator>

namespace scalerace::autoscaler {

std::optional<ScaleUpOutcome> AwaitedNodes::update(const Readiness& readiness, Time now) {
  const NodeProvider& provider = context_.provider(group_);
  const Time oldest = now - context_.flags_of(group_).max_node_provision_time;
  for (const RecordedScaleUp& scale_up : provider.recorded_scale_ups(group_)) {
    if (scale_up.at <= last_scale_up_) continue;
    if (scale_up.at >= oldest) asked_.insert(asked_.end(), static_cast<size_t>(scale_up.nodes), scale_up.at);
    last_scale_up_ = scale_up.at;
    target_ += scale_up.nodes;
  }
  const int lowered = target_ - provider.target(group_);
  target_ = provider.target(group_);
  // A machine that never joins is a reason to try other groups first, whoever asked for it.
  std::optional<ScaleUpOutcome> failure;
  const auto overdue = std::ranges::count_if(readiness.overdue(now), [&](const Instance& instance) {
    return !instance.lost && !provider.departing(group_, instance.machine);
  });
  if (std::exchange(overdue_, overdue) < overdue) failure = ScaleUpOutcome::kTimedOut;
  if (asked_.empty()) {
    settled_.clear();
    return failure;
  }
  for (const MachineId id : context_.view.members(group_)) {
    const Node& node = *context_.view.node(id);
    if (node.created >= oldest && readiness.state_of(node, now) == NodeState::kReady)
      settle({.machine = id}, node.created);
  }
  for (const Instance& instance : readiness.errored()) {
    // A Machine's time of creation is rounded down to a second.
    if (settle(instance, instance.created + 1s)) failure = ScaleUpOutcome::kCreateErrors;
  }
  // A lower target, or a spare node that was kept, cancels the oldest. In a rolling update, what the group
  // lacks does not show that.
  int left = std::min(count(), target_ - readiness.arrived() - readiness.lost());
  if (provider.withheld(group_) > 0) left = std::min(left, count() - lowered);
  asked_.erase(asked_.begin(), asked_.end() - std::max(0, left));
  if (provider.withheld(group_) > 0) settle_abandoned(readiness);
  if (std::erase_if(asked_, [&](Time at) { return at < oldest; }) > 0) failure = ScaleUpOutcome::kTimedOut;
  return failure;
}

// A rolling update deletes the old set's machines that have not arrived, and may replace them only after a
// blocked drain. The machines that stay are still awaited.
void AwaitedNodes::settle_abandoned(const Readiness& readiness) {
  const NodeProvider& provider = context_.provider(group_);
  std::vector<Instance> booting;
  for (const Unregistered& one : readiness.without_node())
    booting.push_back({.machine = one.instance.machine, .created = one.instance.created + 1s});
  for (const MachineId id : readiness.not_started())
    booting.push_back({.machine = id, .created = context_.view.node(id)->created});
  // Until MCM has acted on the last scale-up, its machines only seem to be withheld.
  const auto is_new = [this](const Instance& one) { return one.created >= last_scale_up_; };
  if (std::ranges::count_if(booting, is_new) < std::ranges::count(asked_, last_scale_up_)) return;
  const int coming = target_ - provider.withheld(group_) - readiness.arrived();
  for (const Instance& one : booting) {
    if (count() > coming && provider.terminating(group_, one.machine)) settle(one, one.created);
  }
}

// A node or an error is for the latest scale-up before it, so that one which never comes does time out.
bool AwaitedNodes::settle(const Instance& instance, Time created) {
  const auto after = std::ranges::upper_bound(asked_, created);
  if (after == asked_.begin() || settled_.contains(instance.key())) return false;
  asked_.erase(std::prev(after));
  settled_.insert(instance.key());
  return true;
}

}  // namespace scalerace::autoscaler
