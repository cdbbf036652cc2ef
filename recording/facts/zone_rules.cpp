#include "recording/facts/zone_rules.h"

#include <algorithm>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"

namespace scalerace::recording {

void ZoneRules::on_node(ShapeId shape, int change) {
  nodes_[shape] += change;
  for (auto& [workload, placement] : placements_) judge(workload, placement);
}

void ZoneRules::on_pod(const record::PodChanged& pod, ShapeId shape) {
  const WorkloadSpec& spec = catalog_.spec(pod.workload);
  if (spec.spread.empty() && spec.affinity.anti.empty()) return;
  Placement& placement = placements_[pod.workload];
  if (shape.valid()) placement.pods[catalog_.zone(shape)].erase(pod.pod);
  if (shape.valid() && pod.why == PodEnding::kNone) placement.pods[catalog_.zone(shape)].insert(pod.pod);
  judge(pod.workload, placement);
}

void ZoneRules::judge(WorkloadId workload, Placement& placement) {
  using enum autoscaler::PendingVerdict;
  for (size_t index = 0; index < catalog_.groups().size(); ++index) {
    const GroupId group = GroupId::at(index);
    const bool forbidden = std::ranges::any_of(catalog_.shapes_of(group), [&](ShapeId shape) {
      return forbids(workload, placement, catalog_.zone(shape));
    });
    const bool changed =
        forbidden ? placement.forbidden.insert(group).second : placement.forbidden.erase(group) > 0;
    if (changed)
      facts_.add(autoscaler::kActor, autoscaler::PendingJudged{
                                         workload, group, forbidden ? kTopologyForbids : kCandidate, kNever});
  }
}

bool ZoneRules::forbids(WorkloadId workload, Placement& placement, int zone) const {
  const WorkloadSpec& spec = catalog_.spec(workload);
  const auto pods_in = [&](int each) { return static_cast<int>(placement.pods[each].size()); };
  const auto excludes = [&](const AntiAffinity& rule) {
    return rule.topology == Topology::kZone && !rule.weight && zone >= 0 && pods_in(zone) > 0;
  };
  std::set<int> zones{zone};
  for (const auto& [shape, nodes] : nodes_) {
    if (nodes > 0 && catalog_.zone(shape) >= 0 && catalog_.match(workload, shape).selected)
      zones.insert(catalog_.zone(shape));
  }
  const int fewest = pods_in(std::ranges::min(zones, {}, pods_in));
  const auto skews = [&](const SpreadConstraint& rule) {
    const int least = std::ssize(zones) < rule.min_domains ? 0 : fewest;
    return rule.topology == Topology::kZone && rule.required &&
           (zone < 0 || pods_in(zone) + 1 - least > rule.max_skew);
  };
  return std::ranges::any_of(spec.affinity.anti, excludes) || std::ranges::any_of(spec.spread, skews);
}

}  // namespace scalerace::recording
