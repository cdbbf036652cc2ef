#include <limits>
#include <tuple>

#include "import/manifests/workloads/workloads.h"
#include "models/objects/placement_rules.h"

namespace scalerace::manifests {
namespace {

// Whether no two of the workload's own pods may share a domain.
bool keeps_apart(const Catalog& catalog, WorkloadId workload, TopologyId topology) {
  const PodRules& rules = catalog.rules().of(workload);
  return std::ranges::any_of(rules.exclusions, [&](const Exclusion& rule) {
    return catalog.rules().counter(rule.pods.counter).topology == topology && !rule.pods.less.valid() &&
           std::ranges::count(rules.counted_in, rule.pods.counter) > 0;
  });
}

std::vector<GroupId> groups_that_fit(WorkloadId workload, const Catalog& catalog) {
  std::vector<GroupId> fitting;
  for (size_t index = 0; index < catalog.groups().size(); ++index) {
    if (catalog.groups()[index].max > 0 && catalog.fits(workload, GroupId::at(index)))
      fitting.push_back(GroupId::at(index));
  }
  return fitting;
}

// First fit, the choosiest and largest pods first. The scheduler packs less tightly, so the autoscaler may
// still add a node soon after time 0.
class FirstFit {
 public:
  FirstFit(Scenario& scenario, const std::set<std::string>& open)
      : catalog_(scenario.groups, scenario.workloads), groups_(scenario.groups), free_(groups_.size()) {
    for (size_t index = 0; index < groups_.size(); ++index) {
      for (const ShapeId shape : catalog_.initial_shapes(GroupId::at(index), groups_[index].size))
        free_[index].push_back({shape, catalog_.room(shape)});
      is_open_.push_back(open.contains(groups_[index].name));
      nodes_ += groups_[index].size;
    }
  }

  void place_all() {
    std::vector<std::tuple<size_t, int64_t, int64_t, size_t>> order;
    for (size_t index = 0; index < catalog_.workloads().size(); ++index) {
      const auto id = WorkloadId::at(index);
      if (catalog_.is_daemon_set(id)) continue;
      order.emplace_back(groups_that_fit(id, catalog_).size(), -catalog_.request(id).cpu(),
                         -catalog_.request(id).memory(), index);
    }
    std::ranges::sort(order);
    for (const auto& entry : order) place(WorkloadId::at(std::get<3>(entry)));
  }

 private:
  static constexpr int kAnyZone = -2;

  struct Room {
    ShapeId shape;
    Resources left;
  };

  void place(WorkloadId workload) {
    const WorkloadSpec& spec = catalog_.spec(workload);
    const bool needs_every_zone = keeps_apart(catalog_, workload, kByZone) || must_spread_over_zones(spec);
    std::map<int, std::vector<GroupId>> by_zone;
    for (const GroupId group : groups_that_fit(workload, catalog_)) {
      for (const ShapeId shape : catalog_.shapes_of(group)) {
        if (!catalog_.fits(workload, shape)) continue;
        std::vector<GroupId>& in_zone = by_zone[needs_every_zone ? catalog_.zone(shape) : kAnyZone];
        if (in_zone.empty() || in_zone.back() != group) in_zone.push_back(group);
      }
    }
    int left = spec.replicas;
    int zones = static_cast<int>(by_zone.size());
    for (const auto& [zone, fitting] : by_zone) {
      const int share = (left + zones - 1) / zones;
      place_among(fitting, zone, workload,
                  keeps_apart(catalog_, workload, kByZone) ? std::min(share, 1) : share);
      left -= share;
      --zones;
    }
  }

  void place_among(const std::vector<GroupId>& fitting, int zone, WorkloadId workload, int64_t pods) {
    const Resources& request = catalog_.request(workload);
    const int64_t most = keeps_apart(catalog_, workload, kByHostname) ? 1 : pods;
    const auto fill = [&](Room& room) {
      if (!catalog_.match(workload, room.shape).allowed() ||
          (zone != kAnyZone && catalog_.zone(room.shape) != zone))
        return;
      for (int64_t placed = 0; pods > 0 && placed < most && room.left.holds(request); ++placed, --pods)
        room.left -= request;
    };
    for (const GroupId group : fitting) {
      for (auto room = free_[group.index()].begin(); pods > 0 && room != free_[group.index()].end(); ++room)
        fill(*room);
    }
    // A group's new nodes go through its zones in turn. If a whole turn takes no pod, none will.
    for (int unused = 0; pods > 0 && nodes_ < limits::kNodes;) {
      const GroupId best = std::ranges::min(fitting, {}, [&](GroupId group) { return reluctance(group); });
      if (!can_grow(best)) return;
      const ShapeId shape = next_shape(best);
      const bool can_take = std::ranges::any_of(catalog_.shapes_of(best), [&](ShapeId one) {
        return catalog_.offering(one).machine_type == groups_[best.index()].machine_type &&
               catalog_.fits(workload, one);
      });
      if (!can_take || unused > limits::kGroupZones) return;
      ++groups_[best.index()].size;
      ++nodes_;
      const int64_t before = pods;
      fill(free_[best.index()].emplace_back(Room{shape, catalog_.room(shape)}));
      unused = pods < before ? 0 : unused + 1;
    }
  }

  // The group has no `initialNodes` if its size is open, or else this is near enough.
  ShapeId next_shape(GroupId group) const {
    const NodeGroupSpec& spec = groups_[group.index()];
    return catalog_.shapes_of(group)[static_cast<size_t>(spec.size) % std::max<size_t>(1, spec.zones.size())];
  }

  bool can_grow(GroupId group) const {
    return is_open_[group.index()] && groups_[group.index()].size < groups_[group.index()].max;
  }

  // The group with the least grows: by priority, then one of small nodes, then evenly.
  std::tuple<bool, int64_t, bool, int64_t, int> reluctance(GroupId group) const {
    const NodeGroupSpec& spec = groups_[group.index()];
    return {!can_grow(group), -int64_t{spec.priority.value_or(std::numeric_limits<int>::min())},
            catalog_.has_gpu(Catalog::template_shape(group)),
            catalog_.allocatable(Catalog::template_shape(group)).cpu(), spec.size};
  }

  Catalog catalog_;
  std::vector<NodeGroupSpec>& groups_;
  std::vector<std::vector<Room>> free_;  // by group, on each node
  std::vector<bool> is_open_;
  int nodes_ = 0;
};

}  // namespace

bool must_spread_over_zones(const WorkloadSpec& workload) {
  return std::ranges::any_of(workload.spread,
                             [](const SpreadConstraint& rule) { return rule.by_zone() && rule.required; }) ||
         std::ranges::any_of(workload.affinity.pods.required, &PodTerm::by_zone);
}

void size_for_pods(Scenario& scenario, const std::set<std::string>& open) {
  if (!open.empty()) FirstFit(scenario, open).place_all();
}

void warn_of_unschedulable_workloads(const Scenario& scenario, Remarks& warnings) {
  if (scenario.groups.empty()) return;
  const Catalog catalog(scenario.groups, scenario.workloads);
  warn_of_impossible_rules(catalog, warnings);
  for (size_t index = 0; index < scenario.workloads.size(); ++index) {
    const auto id = WorkloadId::at(index);
    const WorkloadSpec& workload = catalog.spec(id);
    const bool has_pods =
        workload.replicas > 0 || (workload.kind == WorkloadKind::kCronJob && !workload.cron.suspend);
    if (catalog.is_daemon_set(id) || !has_pods || !groups_that_fit(id, catalog).empty()) continue;
    bool is_allowed = false;
    for (size_t group = 0; group < scenario.groups.size(); ++group) {
      for (const ShapeId shape : catalog.shapes_of(GroupId::at(group)))
        is_allowed |= catalog.match(id, shape).allowed();
    }
    warnings.add_about(
        workload.name,
        is_allowed ? "the pods stay pending: they request more than any node has beside its DaemonSet pods."
                   : "the pods stay pending: no group has the labels that they select and only taints that "
                     "they tolerate.");
  }
}

}  // namespace scalerace::manifests
