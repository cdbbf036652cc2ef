#include "models/asg/explainer.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/asg/settings.h"

namespace scalerace::asg {

void AsgExplainer::add_removal_obstacles(GroupId group, int machines, explain::Reasons& reasons) const {
  const NodeGroupSpec& spec = query.catalog.spec(group);
  const int own_minimum = spec.settings.get<GroupSettings>().min;
  const int desired = query.state.of(group).target.value_or(0);
  if (own_minimum == 0 || desired - machines >= own_minimum) return;
  const int enough = std::clamp(desired - machines, 0, spec.min);
  reasons.push_back(explain::blamed(
      {"asg-minimum",
       kActor,
       fmt::format(
           "refuses a desired capacity below its own minimum of {}: {} is at {}, and the autoscaler's "
           "minimum is {}",
           own_minimum, spec.name, desired, spec.min),
       {query.group_field(group, "asg.min", std::to_string(own_minimum))}},
      explain::Blame::kDeadlock,
      fmt::format("the ASG refuses to shrink {} below its own minimum of {}", spec.name, own_minimum),
      {query.group_field(group, "asg.min", std::to_string(enough))}));
}

}  // namespace scalerace::asg
