#pragma once

#include <array>

#include "models/objects/actor.h"
#include "models/objects/provider.h"
#include "models/objects/step_series.h"

namespace scalerace::asg {

inline constexpr ActorInfo kActor{"asg", "the Auto Scaling group", Role::kProvider};

AutoscalerBuild autoscaler_build(Version autoscaler);
inline constexpr ProviderInfo kProvider{"aws-asg", false, nullptr, autoscaler_build};

enum class TerminationPolicy { kDefault, kOldestInstance, kNewestInstance };
constexpr auto enum_names(TerminationPolicy) {
  return std::array{"Default", "OldestInstance", "NewestInstance"};
}

// The account's limit on requests to the Auto Scaling API. AWS does not publish it, so the defaults are those
// that it publishes for EC2's read-only calls.
struct Settings {
  int bucket_size = 100;
  int refill_rate = 20;            // a second
  StepSeries requests_per_second;  // of the account's other clients

  bool operator==(const Settings&) const = default;
};

struct GroupSettings {
  int min = 0;  // the ASG's own minimum, which may differ from the autoscaler's
  TerminationPolicy termination_policy = TerminationPolicy::kDefault;
};

}  // namespace scalerace::asg
