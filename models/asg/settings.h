#pragma once

#include <array>
#include <vector>

#include "models/objects/actor.h"
#include "models/objects/provider.h"
#include "models/objects/step_series.h"

namespace scalerace::asg {

inline constexpr ActorInfo kActor{"asg", "the Auto Scaling group", Role::kProvider};

AutoscalerBuild autoscaler_build(Version autoscaler);
inline constexpr ProviderInfo kProvider{
    .name = "aws-asg", .autoscaler_build = autoscaler_build, .mixes_nodes = true};

enum class TerminationPolicy { kDefault, kOldestInstance, kNewestInstance };
constexpr auto enum_names(TerminationPolicy) {
  return std::array{"Default", "OldestInstance", "NewestInstance"};
}

enum class SpotStrategy {
  kPriceCapacityOptimized,
  kCapacityOptimized,
  kCapacityOptimizedPrioritized,
  kLowestPrice
};
constexpr auto enum_names(SpotStrategy) {
  return std::array{"price-capacity-optimized", "capacity-optimized", "capacity-optimized-prioritized",
                    "lowest-price"};
}

// Those of an ASG's processes whose suspension is modelled.
enum class ScalingProcess { kAzRebalance };
constexpr auto enum_names(ScalingProcess) { return std::array{"AZRebalance"}; }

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
  SpotStrategy spot_strategy = SpotStrategy::kPriceCapacityOptimized;
  std::vector<ScalingProcess> suspended{};
  Delay rebalance_delay{10s, 60s};              // AWS publishes none
  Delay rebalance_overlap = Delay::fixed(21s);  // as in the log of aws/containers-roadmap#1453
};

}  // namespace scalerace::asg
