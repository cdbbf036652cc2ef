#pragma once

#include <map>
#include <vector>

#include "models/asg/settings.h"
#include "models/objects/catalog.h"
#include "sim/random.h"

namespace scalerace::asg {

// The instances that one ASG counts against its desired capacity, and its choices among zones, machine types
// and capacity types.
class Fleet {
 public:
  Fleet(const Catalog& catalog, GroupId group, Random random);

  void add(MachineId instance, ShapeId shape);
  void remove(MachineId instance);  // if it is there
  int size() const { return static_cast<int>(members_.size()); }

  // The shapes that the next launch tries, in order: the emptiest zone first, and in each zone every type.
  std::vector<ShapeId> launch_order(int desired);
  // The instance that goes if there is one too many: from the fullest zones, by the termination policy.
  MachineId pick_victim();

  int in_zone_of(ShapeId shape) const { return in_zone_[zone_of(shape)]; }
  // The instances of the fullest zone after that many have left, each from the zone that was fullest.
  int fullest_zone(int less = 0) const;
  bool is_uneven() const;

 private:
  size_t zone_of(ShapeId shape) const;
  bool is_on_demand(ShapeId shape) const;
  void add_launches(size_t first, bool spot, std::vector<ShapeId>& order);
  std::vector<size_t> type_order(size_t first, bool spot);

  const Catalog* catalog_;
  GroupId group_;
  Random random_;
  std::map<MachineId, ShapeId> members_;  // the oldest first
  std::vector<int> in_zone_;
  int on_demand_ = 0;
};

}  // namespace scalerace::asg
