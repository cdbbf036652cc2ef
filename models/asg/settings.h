#pragma once

#include <array>

#include "models/objects/actor.h"
#include "models/objects/provider.h"

namespace scalerace::asg {

inline constexpr ActorInfo kActor{"asg", "the Auto Scaling group", Role::kProvider};

inline constexpr ProviderInfo kProvider{"aws-asg", false};

enum class TerminationPolicy { kDefault, kOldestInstance, kNewestInstance };
constexpr auto enum_names(TerminationPolicy) {
  return std::array{"Default", "OldestInstance", "NewestInstance"};
}

struct GroupSettings {
  int min = 0;  // the ASG's own minimum, which may differ from the autoscaler's
  TerminationPolicy termination_policy = TerminationPolicy::kDefault;
};

}  // namespace scalerace::asg
