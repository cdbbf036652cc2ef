#include "models/asg/fleet.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace scalerace::asg {

Fleet::Fleet(const Catalog& catalog, GroupId group, Random random)
    : catalog_(&catalog), group_(group), random_(random), in_zone_(zones_of(catalog.spec(group)).size()) {}

// A group's shapes have rising ids, and go through its zones again and again.
size_t Fleet::zone_of(ShapeId shape) const {
  const std::vector<ShapeId>& shapes = catalog_->shapes_of(group_);
  return static_cast<size_t>(std::ranges::lower_bound(shapes, shape) - shapes.begin()) % in_zone_.size();
}

bool Fleet::is_on_demand(ShapeId shape) const {
  return catalog_->offering(shape).capacity_type == CapacityType::kOnDemand;
}

void Fleet::add(MachineId instance, ShapeId shape) {
  members_.emplace(instance, shape);
  ++in_zone_[zone_of(shape)];
  on_demand_ += int{is_on_demand(shape)};
}

void Fleet::remove(MachineId instance) {
  const auto member = members_.extract(instance);
  if (member.empty()) return;
  --in_zone_[zone_of(member.mapped())];
  on_demand_ -= int{is_on_demand(member.mapped())};
}

// Positions among the group's shapes, of each type in the first zone.
std::vector<size_t> Fleet::type_order(size_t first, bool spot) {
  const NodeGroupSpec& spec = catalog_->spec(group_);
  std::vector<size_t> types;
  for (size_t type = 0; type <= spec.other_types.size(); ++type)
    types.push_back(first + type * in_zone_.size());
  const SpotStrategy strategy = spec.settings.get<GroupSettings>().spot_strategy;
  if (!spot || strategy == SpotStrategy::kCapacityOptimizedPrioritized) return types;
  if (strategy == SpotStrategy::kLowestPrice) {
    std::ranges::stable_sort(types, {}, [&](size_t position) {
      return catalog_->price_per_hour(catalog_->shapes_of(group_)[position])
          .value_or(std::numeric_limits<double>::max());
    });
  } else {
    random_.shuffle(types);
  }
  return types;
}

// Each capacity type has its share of the desired capacity, and never stands in for the other.
std::vector<ShapeId> Fleet::launch_order(int desired) {
  const NodeGroupSpec& spec = catalog_->spec(group_);
  std::vector<ShapeId> order;
  if (spec.capacity_type == CapacityType::kOnDemand) {
    add_launches(0, false, order);
    return order;
  }
  const int on_demand = spec.on_demand.of(desired);
  const bool lacks_spot = size() - on_demand_ < desired - on_demand;
  if (on_demand_ < on_demand || (on_demand == desired && desired > 0))
    add_launches(catalog_->shapes_of(group_).size() / 2, false, order);
  if (lacks_spot || order.empty()) add_launches(0, true, order);
  return order;
}

void Fleet::add_launches(size_t first, bool spot, std::vector<ShapeId>& order) {
  const std::vector<ShapeId>& shapes = catalog_->shapes_of(group_);
  const std::vector<size_t> types = type_order(first, spot);
  std::vector<size_t> zones(in_zone_.size());
  std::iota(zones.begin(), zones.end(), 0);
  random_.shuffle(zones);
  std::ranges::stable_sort(zones, {}, [&](size_t zone) { return in_zone_[zone]; });
  for (const size_t zone : zones) {
    for (const size_t type : types) order.push_back(shapes[type + zone]);
  }
}

// The zone counts first, and then the share of on-demand instances. Instances have one launch template here,
// so the default policy picks at random.
MachineId Fleet::pick_victim() {
  const NodeGroupSpec& spec = catalog_->spec(group_);
  const bool on_demand = on_demand_ == size() || on_demand_ > spec.on_demand.of(size() - 1);
  std::vector<MachineId> candidates;
  std::pair best{0, false};
  for (const auto& [instance, shape] : members_) {
    const std::pair rank{in_zone_of(shape), is_on_demand(shape) == on_demand};
    if (rank > best) candidates.clear();
    best = std::max(best, rank);
    if (rank == best) candidates.push_back(instance);
  }
  switch (spec.settings.get<GroupSettings>().termination_policy) {
    case TerminationPolicy::kOldestInstance: return candidates.front();
    case TerminationPolicy::kNewestInstance: return candidates.back();
    default: return candidates[random_.below(candidates.size())];
  }
}

int Fleet::fullest_zone(int less) const {
  std::vector<int> left = in_zone_;
  for (; less > 0; --less) --*std::ranges::max_element(left);
  return std::ranges::max(left);
}

bool Fleet::is_uneven() const { return std::ranges::max(in_zone_) - std::ranges::min(in_zone_) >= 2; }

}  // namespace scalerace::asg
