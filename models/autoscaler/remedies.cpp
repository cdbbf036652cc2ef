#include "models/autoscaler/remedies.h"

#include <set>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/releases.h"
#include "models/autoscaler/settings.h"
#include "models/common/flag_changes.h"

namespace scalerace::autoscaler {
namespace {

void add_for_removal(SizeReason reason, const Flags& flags, FlagChanges& changes) {
  if (is_any(reason, SizeReason::kUnregistered, SizeReason::kSizeRepair, SizeReason::kScaleUpTimedOut)) {
    changes.add("max-node-provision-time", 2 * flags.group.max_node_provision_time);
    changes.add("max-node-provision-time", flags.group.max_node_provision_time / 2);
  }
  if (reason == SizeReason::kUnregistered) changes.add("force-delete-unregistered-nodes", "true");
  if (reason == SizeReason::kCreateError) changes.add("force-delete-failed-nodes", "true");
  if (reason != SizeReason::kUnneeded) return;
  changes.add("scale-down-unneeded-time", std::max<Duration>(2 * flags.group.unneeded_time, 10min));
  changes.add("scale-down-delay-after-delete", std::max<Duration>(2 * flags.delay_after_delete, 10min));
  if (!changes.add("max-scale-down-parallelism", "1")) changes.add("max-empty-bulk-delete", "1");
}

}  // namespace

// A provider with a fork of its own names that fork's releases.
std::vector<explain::SettingValues> known_upgrades(const ClusterSpec& spec) {
  if (spec.forking_provider->newest_fork) return {};
  std::set<Version> versions(kPatches.begin(), kPatches.end());
  for (int minor = 0; minor <= kNewestVersion.minor; ++minor) {
    if (std::ranges::count(kPatches, minor, &Version::minor) == 0) versions.insert({1, minor, 0});
  }
  std::vector<explain::SettingValues> upgrades;
  for (const Version version : versions) upgrades.push_back({{"autoscaler.version", to_string(version)}});
  return upgrades;
}

std::vector<explain::SettingValues> changes_bearing_on(const ClusterSpec& spec, const Record& step) {
  if (step.actor != kActor) return {};
  const auto& settings = spec.settings.get<Settings>();
  Flags flags = settings.flags;
  FlagChanges changes("autoscaler.flags", declare(flags), settings.version);
  changes.add("scan-interval", 3 * flags.scan_interval);
  if (const auto* removal = step.as<record::RemovalRequested>())
    add_for_removal(removal->reason, flags, changes);
  if (const auto* write = step.as<record::TargetChanged>()) {
    add_for_removal(write->reason, flags, changes);
    // A minimum refuses the write. One above the first size would make it another cluster.
    const NodeGroupSpec& group = spec.groups.at(write->group.index());
    if (write->to < write->from && group.min < write->from && write->from <= group.size)
      changes.all.push_back({{"nodeGroups." + group.name + ".min", std::to_string(write->from)}});
  }
  if (step.is<record::ScaleDownStarted>()) add_for_removal(SizeReason::kUnneeded, flags, changes);
  if (step.is<ScaleUpPlanned>()) changes.add("new-pod-scale-up-delay", flags.new_pod_scale_up_delay + 1min);
  if (const auto* request = step.as<record::Request>(); request != nullptr && was_rate_limited(*request)) {
    if (is_any(request->resource, Resource::kMachineDeployments, Resource::kMachines)) {
      changes.raise_rate_limit("control-apiserver", flags.control_client);
    } else {
      changes.raise_rate_limit("kube-client", flags.client);
    }
  }
  return changes.all;
}

}  // namespace scalerace::autoscaler
