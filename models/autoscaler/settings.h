#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/api/settings.h"
#include "models/autoscaler/releases.h"
#include "models/objects/actor.h"
#include "models/objects/node_group_spec.h"
#include "models/objects/settings_map.h"
#include "sim/setting.h"

namespace scalerace::autoscaler {

inline constexpr ActorInfo kActor{"autoscaler", "the autoscaler", Role::kNodeScaler, Component::kAutoscaler};

// The flags that a node group may override.
struct GroupFlags {
  Duration unneeded_time = 10min;
  Duration unready_time = 20min;
  double utilization_threshold = 0.5;
  double gpu_utilization_threshold = 0.5;
  Duration max_node_provision_time = 15min;
  bool ignore_daemonsets_utilization = false;
};

// The initial values are the newest upstream release's; default_flags has the others'.
struct Flags {
  GroupFlags group;
  Duration scan_interval = 10s;
  bool frequent_loops = true;
  api::RateLimit client;
  api::RateLimit control_client;
  api::LeaderElection election;

  std::vector<std::string> expander{"least-waste"};
  bool balance_similar_groups = false;
  std::vector<std::string> balancing_ignore_labels;
  std::vector<std::string> balancing_labels;
  double memory_difference_ratio = 0.015;
  double max_allocatable_difference_ratio = 0.05;
  double max_free_difference_ratio = 0.05;
  int max_nodes_total = 0;
  int max_nodes_per_scale_up = 1000;
  bool enforce_min_size = false;
  bool scale_up_from_zero = true;
  Duration new_pod_scale_up_delay = 0s;
  int expendable_priority_cutoff = -10;
  std::vector<std::string> startup_taints;
  std::vector<std::string> startup_taint_prefixes;
  std::vector<std::string> ignore_taints;
  std::vector<std::string> status_taints;

  Duration max_node_startup_time = 15min;
  int ok_total_unready_count = 3;
  double max_total_unready_percentage = 45;
  Duration initial_backoff = 5min;
  Duration max_backoff = 30min;
  Duration backoff_reset_timeout = 3h;
  bool force_delete_unregistered = false;
  bool force_delete_failed = false;

  bool scale_down_enabled = true;
  bool scale_down_unready_enabled = true;
  Duration delay_after_add = 10min;
  Duration delay_after_delete = 0s;
  Duration delay_after_failure = 3min;
  bool delay_type_local = false;
  Duration unremovable_recheck_timeout = 5min;
  bool skip_system_pods = true;
  Duration system_pod_timeout = 1h;
  bool skip_local_storage = true;
  bool skip_custom_controller_pods = true;
  int min_replica_count = 0;
  int max_empty_bulk_delete = 10;
  int max_scale_down_parallelism = 10;
  int max_drain_parallelism = 1;
  int max_bulk_soft_taint_count = 10;
  Duration max_bulk_soft_taint_time = 3s;
  Duration deletion_candidate_ttl = 0s;  // Planner.New reads it before the informers have started
  bool cordon_before_terminating = true;
  Duration delete_delay_after_taint = 5s;
  Duration deletion_batcher_interval = 0s;
  int max_graceful_termination_seconds = 600;
  Duration max_pod_eviction_time = 2min;
};

// Gardener's provider before its fix, and after.
enum class Removal { kMarks, kLedger };
constexpr auto enum_names(Removal) { return std::array{"marks", "ledger"}; }

struct Settings {
  Version version = kNewestVersion;
  Removal removal = Removal::kLedger;  // default: the release's `ledger`
  std::optional<Duration> first_loop;  // empty: from the seed
  Flags flags;
};

// The group's own flags, or else those of the whole cluster.
inline const GroupFlags& flags_of(const NodeGroupSpec& group, const Settings& settings) {
  const auto* own = group.settings.find<GroupFlags>();
  return own != nullptr ? *own : settings.flags.group;
}

Flags default_flags(Version version, FlagDefaults whose, Provider forking_provider = {});
// Adds what Gardener passes whatever the Shoot says.
void add_gardeners_taint(Flags& flags);

constexpr std::string_view kScaleUpDelayAnnotation = "cluster-autoscaler.kubernetes.io/pod-scale-up-delay";

// The age up to which a pod with these annotations gets no new node.
Duration scale_up_delay(const Flags& flags, const Release& release, const Labels& annotations);

// The most deletions under way, with the planner. It takes max-empty-bulk-delete if only that is set.
int deletion_parallelism(const Flags& flags);

api::Candidate candidate_of(const Settings& settings);

SettingList declare(GroupFlags& flags);
SettingList declare(Flags& flags);  // those of `flags.group` too

}  // namespace scalerace::autoscaler
