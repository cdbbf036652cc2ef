#pragma once

#include <string>
#include <vector>

#include "models/objects/catalog.h"

namespace scalerace::autoscaler {

// Whether two groups' nodes differ in nothing but zone-like labels and a little room.
bool similar(const Catalog& catalog, GroupId one, GroupId other,
             const std::vector<std::string>& ignored_labels);

struct ScaleUpInfo {
  GroupId group;
  int from = 0;
  int to = 0;
  int max = 0;
};

// Gives the nodes, one at a time, to the smallest group that is below its maximum.
void balance_scale_up(std::vector<ScaleUpInfo>& scale_ups, int nodes);

}  // namespace scalerace::autoscaler
