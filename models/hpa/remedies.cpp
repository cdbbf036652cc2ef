#include "models/hpa/remedies.h"

#include <fmt/core.h>

#include <set>

#include "models/common/flag_changes.h"
#include "models/hpa/releases.h"
#include "models/hpa/settings.h"

namespace scalerace::hpa {

// The releases in which its behaviour changed.
std::vector<explain::SettingValues> known_upgrades() {
  std::set<Version> versions(kPatches.begin(), kPatches.end());
  for (int minor = kOldestVersion.minor + 1; minor <= kNewestVersion.minor; ++minor) {
    if (release_of({1, minor, 0}) != release_of({1, minor - 1, 99})) versions.insert({1, minor, 0});
  }
  std::vector<explain::SettingValues> upgrades;
  for (const Version version : versions) upgrades.push_back({{"hpa.version", to_string(version)}});
  return upgrades;
}

std::vector<explain::SettingValues> changes_bearing_on(const ClusterSpec& spec, const Record& step) {
  if (step.actor != kActor) return {};
  const auto& settings = spec.settings.get<Settings>();
  Flags flags = settings.flags;
  FlagChanges changes("hpa.flags", declare(flags), settings.version);
  const auto longer = [&](const char* flag, Duration now) {
    changes.add(flag, std::max<Duration>(2 * now, 5min));
  };
  if (const auto* write = step.as<record::ReplicasChanged>()) {
    changes.add("horizontal-pod-autoscaler-tolerance",
                fmt::format("{:g}", std::max(2 * flags.tolerance, 0.1)));
    if (write->to < write->from) {
      longer("horizontal-pod-autoscaler-downscale-stabilization", flags.downscale_stabilization);
      longer("horizontal-pod-autoscaler-downscale-delay", flags.downscale_delay);
    } else {
      longer("horizontal-pod-autoscaler-cpu-initialization-period", flags.cpu_initialization_period);
    }
  }
  if (const auto* request = step.as<record::Request>(); request != nullptr && was_rate_limited(*request))
    changes.raise_rate_limit("kube-api", flags.client);
  return changes.all;
}

}  // namespace scalerace::hpa
