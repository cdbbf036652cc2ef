#include "recording/facts/zone_rules.h"

#include <algorithm>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"

namespace scalerace::recording {

void ZoneRules::on_node(GroupId group, int change) {
  nodes_[group] += change;
  for (auto& [workload, placement] : placements_) judge(workload, placement);
}

void ZoneRules::on_pod(const record::PodChanged& pod) {
  const WorkloadSpec& spec = catalog_.spec(pod.workload);
  if (spec.spread.empty() && spec.affinity.anti.empty()) return;
  Placement& placement = placements_[pod.workload];
  if (pod.group.valid()) placement.pods[zone_of(pod.group)].erase(pod.pod);
  if (pod.group.valid() && pod.why == PodEnding::kNone) placement.pods[zone_of(pod.group)].insert(pod.pod);
  judge(pod.workload, placement);
}

void ZoneRules::judge(WorkloadId workload, Placement& placement) {
  using enum autoscaler::PendingVerdict;
  for (size_t index = 0; index < catalog_.groups().size(); ++index) {
    const GroupId group = GroupId::at(index);
    const bool forbidden = forbids(workload, placement, zone_of(group));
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
  for (const auto& [group, nodes] : nodes_) {
    if (nodes > 0 && zone_of(group) >= 0 && catalog_.match(workload, Catalog::template_shape(group)).selected)
      zones.insert(zone_of(group));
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
