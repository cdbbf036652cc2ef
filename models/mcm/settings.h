#pragma once

#include <vector>

#include "models/api/settings.h"
#include "models/mcm/releases.h"
#include "models/objects/actor.h"
#include "models/objects/node_group_spec.h"
#include "models/objects/settings_map.h"
#include "sim/setting.h"

namespace scalerace::mcm {

inline constexpr ActorInfo kManager{"mcm", "MCM", Role::kProvider, Component::kMcm};
inline constexpr ActorInfo kMachineController{"machine-controller", "the machine controller", Role::kProvider,
                                              Component::kMachineController};

std::optional<std::string> ledger_warning(const SettingsMap& settings, Version autoscaler);
AutoscalerBuild gardeners_fork(Version autoscaler);
inline constexpr ProviderInfo kProvider{"mcm", true, ledger_warning, gardeners_fork, Version{1, 35, 1},
                                        false};

// The manager: the MachineDeployment, MachineSet and overshoot controllers.
struct ManagerFlags {
  api::RateLimit client{20, 30};
  int workers = 10;
  int safety_up = 2;
  int safety_down = 1;
  Duration overshooting_period = 1min;
  api::LeaderElection election{};
};

// The machine controller's flags that a node group may override.
struct GroupFlags {
  Duration creation_timeout = 20min;
  Duration health_timeout = 10min;
  Duration drain_timeout = 2h;
  int max_evict_retries = 360;
};

struct MachineControllerFlags {
  GroupFlags group;
  api::RateLimit client{20, 30};
  int workers = 50;
  Duration api_check_period = 1min;
  Duration api_check_timeout = 30s;
  Duration orphan_period = 15min;
  Duration out_of_capacity_retry = 10min;
  api::LeaderElection election{};
};

struct Settings {
  Version version = kNewestVersion;
  ManagerFlags flags;
  MachineControllerFlags machine_controller_flags;
};

// The group's own flags, or else those of the whole cluster.
inline const GroupFlags& flags_of(const NodeGroupSpec& group, const Settings& settings) {
  const auto* own = group.settings.find<GroupFlags>();
  return own != nullptr ? *own : settings.machine_controller_flags.group;
}

ManagerFlags default_manager_flags(Version version, FlagDefaults whose);
MachineControllerFlags default_machine_controller_flags(Version version, FlagDefaults whose);

api::Candidate candidate_of(Version version, const api::LeaderElection& flags);

SettingList declare(ManagerFlags& flags);
SettingList declare(GroupFlags& flags);
SettingList declare(MachineControllerFlags& flags);  // those of `flags.group` too

}  // namespace scalerace::mcm
