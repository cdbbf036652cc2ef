// AZRebalance, by the EC2 Auto Scaling guide: it launches in the emptiest zones, and then terminates in the
// fullest. The desired capacity stays as it is.
#include <algorithm>
#include <utility>

#include "models/asg/auto_scaling_groups.h"

namespace scalerace::asg {

void AutoScalingGroups::plan_rebalance(GroupId group) {
  if (of(group).rebalancing || !of(group).fleet.is_uneven()) return;
  const NodeGroupSpec& spec = environment_.catalog.spec(group);
  const auto& settings = spec.settings.get<GroupSettings>();
  if (spec.cloud != CloudName::kAws ||
      std::ranges::count(settings.suspended, ScalingProcess::kAzRebalance) > 0)
    return;
  of(group).rebalancing = true;
  environment_.queue.after(of(group).timing.draw(settings.rebalance_delay),
                           [this, group] { rebalance(group); });
}

// One that can be launched now, in a zone that has at least two instances fewer than another will keep.
ShapeId AutoScalingGroups::emptier_shape(GroupId group) {
  Fleet& fleet = of(group).fleet;
  const int fullest = fleet.fullest_zone(of(group).moved);
  Time retry = kNever;
  for (const ShapeId shape : fleet.launch_order(state(group).desired)) {
    if (fleet.in_zone_of(shape) + 2 > fullest) continue;
    const Fault* fault = shortage(group, shape);
    if (fault == nullptr) return shape;
    retry = std::min(retry, fault->until);
  }
  if (retry < kNever) retry_at(group, retry);
  return {};
}

// A step moves a tenth of the group, or one instance, which is how far AWS lets it pass its maximum.
void AutoScalingGroups::rebalance(GroupId group) {
  Group& now = of(group);
  RecordId launched;
  for (const int most = std::max(1, now.state.desired / 10); now.moved < most; ++now.moved) {
    const ShapeId shape = emptier_shape(group);
    if (!shape.valid()) break;
    launched = launch(group, shape);
  }
  now.rebalancing = now.moved > 0;
  if (!now.rebalancing) return;
  const Delay overlap = environment_.catalog.spec(group).settings.get<GroupSettings>().rebalance_overlap;
  environment_.queue.after(now.timing.draw(overlap), [this, group, launched] {
    Group& later = of(group);
    later.moved = 0;
    while (later.fleet.size() > later.wanted()) scale_in(group, DeletionReason::kRebalance, launched);
    later.rebalancing = false;
    converge(group);
  });
}

}  // namespace scalerace::asg
