#pragma once

#include <array>

#include "sim/version.h"

namespace scalerace::autoscaler {

constexpr Version kOldestVersion{1, 0, 0};
constexpr Version kNewestVersion{1, 36, 1};
constexpr std::array kPatches{Version{1, 0, 1},  Version{1, 2, 2},  Version{1, 12, 8}, Version{1, 13, 7},
                              Version{1, 14, 5}, Version{1, 15, 3}, Version{1, 16, 7}, Version{1, 17, 4},
                              Version{1, 18, 3}, Version{1, 19, 2}, Version{1, 20, 1}, Version{1, 24, 1},
                              Version{1, 26, 5}, Version{1, 27, 4}, Version{1, 28, 6}, Version{1, 29, 4},
                              Version{1, 30, 7}, Version{1, 31, 5}, Version{1, 32, 6}, Version{1, 33, 5},
                              Version{1, 34, 4}, Version{1, 35, 1}, kNewestVersion};

// How one release behaves. The models read these switches and never compare versions.
struct Release {
  // The loop.
  bool starts_in_cooldown = false;
  bool two_immediate_loops = false;   // after a productive one, with frequent loops
  bool cleans_unready_nodes = false;  // of the hard taints that an earlier process left
  bool exits_after_unregistered = false;
  bool exits_on_unregistered_error = false;
  bool exits_after_create_errors = false;
  bool refusal_passes_for_deletion = false;  // of instances with create errors
  bool recounts_after_create_errors = false;
  bool exits_after_scale_up = false;

  // The registry.
  bool asks_provider_if_deleted = false;
  bool skips_errored_instances = false;     // they are not unregistered
  bool skips_statusless_instances = false;  // nor are these: the placeholder deadlock
  bool unregistered_are_unready = false;
  bool starting_means_never_ready = false;
  bool upcoming_needs_request = false;
  bool upcoming_ignores_long_unregistered = false;
  bool fulfilment_clears_backoff = false;
  bool timeout_cancels_request = false;
  bool sizes_judged_by_target = false;
  bool batches_unregistered = false;

  // Pending pods and scale-up.
  bool hides_starting_nodes = false;
  bool drained_pods_are_pending = false;
  bool terminating_pods_are_pending = false;
  bool pending_pods_take_room = false;
  bool fitting_pod_blocks_scale_down = false;
  bool reads_scale_up_delay = false;  // a pod's annotation
  bool template_node_must_settle = false;
  bool estimator_checks_new_node = false;
  bool estimator_fills_last_node = false;  // and goes back to earlier ones only for the next workload
  bool estimator_tries_any_node = false;   // for a pod that a spread by hostname keeps off the last one
  bool limit_counts_all_nodes = false;     // max-nodes-total, which otherwise counts the schedulable ones

  // Scale-down.
  bool planner = false;   // cumulative simulation and parallel deletion, as opposed to the legacy way
  bool actuator = false;  // taints a whole batch first, and looks at the pods again before deleting
  bool threshold_inclusive = false;
  bool asks_provider_for_gpus = false;  // and does not go by the node's own resources
  bool system_pods_expire = false;
  bool budgets_hold_safe_pods = false;
  bool waits_for_completion = false;
  bool simulation_drops_node = false;   // so that it is no domain for spread constraints
  bool simulation_taints_node = false;  // so that it is one unless they honor taints
  bool zero_unneeded_time_is_instant = false;
  bool always_updates_soft_taints = false;  // even in a cooldown, or after starting a deletion
  bool taints_in_parallel = false;
  bool counts_running_deletions = false;
  bool empty_deletion_starts_cooldown = false;
  bool drain_starts_cooldown = false;

  // It names its removals in a ledger, where the provider has one.
  bool ledger = false;

  bool operator==(const Release&) const = default;
};

Release release_of(Version version);

}  // namespace scalerace::autoscaler
