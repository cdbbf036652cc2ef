#include "models/mcm/settings.h"

namespace scalerace::mcm {

// Gardener raised the limits in April and October 2025; these are MCM's releases of those months.
ManagerFlags default_manager_flags(Version version, FlagDefaults whose) {
  if (whose == FlagDefaults::kGardener && version >= Version{0, 58})
    return {.client = {150, 200}, .workers = 30};
  return {};
}

MachineControllerFlags default_machine_controller_flags(Version version, FlagDefaults whose) {
  MachineControllerFlags flags;
  if (version < Version{0, 40}) flags.workers = 10;
  if (whose != FlagDefaults::kGardener) return flags;
  flags.orphan_period = 30min;
  if (version >= Version{0, 60, 2}) flags.client = {100, 200};
  return flags;
}

// Upstream: app.Run, of either program.
api::Candidate candidate_of(Version version, const api::LeaderElection& flags) {
  return {.flags = flags, .renews_without_reading = version >= Version{0, 54}};
}

SettingList declare(ManagerFlags& flags) {
  const SettingList own = {
      {"kube-api-qps", &flags.client.qps,
       "Requests a second, shared by all its workers. Negative: no limit. 0 means 5.", -2e9},
      {"kube-api-burst", &flags.client.burst, "Size of that token bucket.", -2e9},
      {"concurrent-syncs", &flags.workers, "Workers for each queue.", 1, 10000},
      {"safety-up", &flags.safety_up, "Machines above replicas and surge at which a MachineSet freezes.", 1,
       1e6},
      {"safety-down", &flags.safety_down, "How far below that it unfreezes.", 1, 1e6},
      {"machine-safety-overshooting-period", &flags.overshooting_period, "Time between those checks.", 1},
  };
  return api::with_leader_election(own, flags.election);
}

SettingList declare(GroupFlags& flags) {
  return {
      {"machine-creation-timeout", &flags.creation_timeout, "A machine that is not Running by then fails."},
      {"machine-health-timeout", &flags.health_timeout, "A machine that is Unknown for this long fails."},
      {"machine-drain-timeout", &flags.drain_timeout, "A drain that lasts longer deletes the pods by force."},
      {"machine-max-evict-retries", &flags.max_evict_retries,
       "A pod whose eviction was refused this often, 20s apart, is deleted by force."},
  };
}

SettingList declare(MachineControllerFlags& flags) {
  SettingList all = {
      {"kube-api-qps", &flags.client.qps,
       "Requests a second, shared by all its workers. Negative: no limit. 0 means 5.", -2e9},
      {"kube-api-burst", &flags.client.burst, "Size of that token bucket.", -2e9},
      {"concurrent-syncs", &flags.workers, "Workers for each queue.", 1, 10000},
      {"machine-safety-apiserver-statuscheck-period", &flags.api_check_period,
       "Time between probes of the API servers.", 1},
      {"machine-safety-apiserver-statuscheck-timeout", &flags.api_check_timeout,
       "After probes have failed for this long, only deletions go on.", 1},
      {"machine-safety-orphan-vms-period", &flags.orphan_period,
       "Time between searches for VMs without a Machine.", 1},
      {.name = "resource-exhausted-retry",
       .value = &flags.out_of_capacity_retry,
       .help = "Time between attempts to create a machine while the cloud has no capacity.",
       .since = {0, 62}},
  };
  const SettingList of_group = declare(flags.group);
  all.insert(all.end(), of_group.begin(), of_group.end());
  return api::with_leader_election(all, flags.election);
}

}  // namespace scalerace::mcm
