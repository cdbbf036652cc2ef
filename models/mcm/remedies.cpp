#include "models/mcm/remedies.h"

#include "models/common/flag_changes.h"
#include "models/mcm/decisions.h"
#include "models/mcm/releases.h"
#include "models/mcm/settings.h"

namespace scalerace::mcm {
namespace {

// Releases of Gardener's autoscaler, each with an MCM of its time that can read what it writes.
constexpr std::array<std::pair<Version, Version>, 8> kForkReleases{
    {{{1, 19, 1}, kOldestVersion},
     {{1, 20, 0}, {0, 44, 0}},
     {{1, 26, 0}, {0, 50, 0}},
     {{1, 28, 0}, {0, 53, 0}},
     {{1, 30, 1}, {0, 55, 1}},
     {{1, 30, 2}, {0, 56, 1}},
     {{1, 34, 1}, {0, 61, 3}},
     {*kProvider.newest_fork, kNewestVersion}}};

void add_for_client(const Record& step, api::RateLimit limit, int workers, FlagChanges& changes) {
  const auto* request = step.as<record::Request>();
  // It acts late if it is short of tokens, also where no request is among the causes.
  if ((request != nullptr && was_rate_limited(*request)) || traits_of(step).late > kOneMoment)
    changes.raise_rate_limit("kube-api", limit);
  if (step.is<record::KeyQueued>()) changes.add("concurrent-syncs", std::to_string(3 * workers));
}

std::vector<explain::SettingValues> manager_changes(const Settings& settings, const Record& step) {
  ManagerFlags flags = settings.flags;
  FlagChanges changes("mcm.flags", declare(flags), settings.version);
  add_for_client(step, flags.client, flags.workers, changes);
  if (step.is<MachineSetFrozen>()) changes.add("safety-up", std::to_string(flags.safety_up + 10));
  return changes.all;
}

std::vector<explain::SettingValues> machine_controller_changes(const Settings& settings, const Record& step) {
  MachineControllerFlags flags = settings.machine_controller_flags;
  FlagChanges changes("mcm.machineControllerFlags", declare(flags), settings.version);
  add_for_client(step, flags.client, flags.workers, changes);
  const auto either_way = [&](const char* flag, Duration now) {
    changes.add(flag, 2 * now);
    changes.add(flag, now / 2);
  };
  if (const auto* machine = step.as<record::MachineChanged>()) {
    if (machine->change == MachineChange::kTimedOut)
      either_way("machine-creation-timeout", flags.group.creation_timeout);
    if (machine->change == MachineChange::kUnhealthy)
      either_way("machine-health-timeout", flags.group.health_timeout);
  }
  return changes.all;
}

}  // namespace

std::vector<explain::SettingValues> known_upgrades(const ClusterSpec& spec) {
  std::vector<explain::SettingValues> upgrades;
  for (const auto& [autoscaler, own] : kForkReleases) {
    if (has_autoscaled_group(spec))
      upgrades.push_back({{"autoscaler.version", to_string(autoscaler)}, {"mcm.version", to_string(own)}});
  }
  for (const Version version : kPatches) upgrades.push_back({{"mcm.version", to_string(version)}});
  return upgrades;
}

std::vector<explain::SettingValues> changes_bearing_on(const ClusterSpec& spec, const Record& step) {
  const auto& settings = spec.settings.get<Settings>();
  if (step.actor == kManager) return manager_changes(settings, step);
  if (step.actor == kMachineController) return machine_controller_changes(settings, step);
  return {};
}

}  // namespace scalerace::mcm
