#pragma once

#include <algorithm>
#include <vector>

#include "models/objects/ids.h"
#include "models/objects/node_group_spec.h"

namespace scalerace {

struct SizeBounds {
  int min = 0;
  int max = 0;
};

// The targets of the other groups in the group's pool, which it must have.
int others_in_pool(const std::vector<NodeGroupSpec>& groups, GroupId group, const auto& target_of) {
  int sum = 0;
  for (size_t index = 0; index < groups.size(); ++index) {
    if (index != group.index() && groups[index].pool == groups[group.index()].pool)
      sum += target_of(GroupId::at(index));
  }
  return sum;
}

// A group's own bounds, narrowed to what its pool's other groups leave of the pool's.
SizeBounds size_bounds(const std::vector<NodeGroupSpec>& groups, GroupId group, const auto& target_of) {
  const NodeGroupSpec& spec = groups[group.index()];
  if (!spec.pool) return {spec.min, spec.max};
  const int others = others_in_pool(groups, group, target_of);
  return {std::clamp(spec.pool->min - others, spec.min, spec.max),
          std::clamp(spec.pool->max - others, 0, spec.max)};
}

}  // namespace scalerace
