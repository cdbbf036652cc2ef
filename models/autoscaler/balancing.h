#pragma once

#include <vector>

#include "models/autoscaler/templates.h"

namespace scalerace::autoscaler {

// Whether a scale-up of one group may be shared with the other.
bool similar(const Context& context, const AutoscalerBuild& build, const NodeTemplate& one,
             const NodeTemplate& other);

struct ScaleUpInfo {
  GroupId group;
  int from = 0;
  int to = 0;
  int max = 0;
};

// Gives the nodes, one at a time, to the smallest group that is below its maximum. It sorts the
// groups by their size before, which also settles ties.
void balance_scale_up(std::vector<ScaleUpInfo>& scale_ups, int nodes);

}  // namespace scalerace::autoscaler
