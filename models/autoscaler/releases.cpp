#include "models/autoscaler/releases.h"

#include "models/common/release_table.h"

namespace scalerace::autoscaler {

Release release_of(Version version) {
  using namespace release_table;
  return look_up<Release>(
      std::clamp(version, kOldestVersion, kNewestVersion),
      {
          {&Release::starts_in_cooldown, {{kFirst, {22}}}},
          {&Release::two_immediate_loops, {{{33}, kOpen}}},
          {&Release::cleans_unready_nodes, {{{26}, kOpen}}},
          {&Release::exits_after_unregistered, {{kFirst, {24}}}},
          {&Release::exits_on_unregistered_error, {{kFirst, {16}}}},
          {&Release::exits_after_create_errors, {{{22}, {31}}}},
          {&Release::refusal_passes_for_deletion, {{{28}, {28, 5}}, {{29}, {29, 3}}}},
          {&Release::recounts_after_create_errors, {{{31}, kOpen}}},
          {&Release::exits_after_scale_up, {{kFirst, {34}}}},
          {&Release::asks_provider_if_deleted, {{{26}, kOpen}}},
          {&Release::skips_errored_instances, {{{28}, kOpen}}},
          {&Release::skips_statusless_instances, {{{28}, {28, 6}}, {{29}, {29, 4}}}},
          {&Release::unregistered_are_unready, {{kFirst, {16}}}},
          {&Release::starting_means_never_ready, {{kFirst, {20, 1}}}},
          {&Release::upcoming_needs_request, {{{36}, kOpen}}},
          {&Release::upcoming_ignores_long_unregistered, {{kFirst, {0, 1}}}},
          {&Release::fulfilment_clears_backoff, {{kFirst, {30}}}},
          {&Release::timeout_cancels_request, {{{36}, kOpen}}},
          {&Release::sizes_judged_by_target, {{{28}, kOpen}}},
          {&Release::batches_unregistered, {{{28}, kOpen}}},
          {&Release::hides_starting_nodes, {{{27}, kOpen}}},
          {&Release::drained_pods_are_pending, {{{26}, kOpen}}},
          {&Release::terminating_pods_are_pending, {{{26}, {30, 5}}}},
          {&Release::pending_pods_take_room, {{{14}, kOpen}}},
          {&Release::fitting_pod_blocks_scale_down, {{kFirst, {24}}}},
          {&Release::reads_scale_up_delay, {{{26}, kOpen}}},
          {&Release::template_node_must_settle, {{{24}, kOpen}}},
          {&Release::estimator_checks_new_node, {{{24, 1}, kOpen}}},
          {&Release::estimator_fills_last_node, {{{30}, kOpen}}},
          {&Release::estimator_tries_any_node, {{{33, 1}, kOpen}}},
          {&Release::limit_counts_all_nodes, {{{35}, kOpen}}},
          {&Release::planner, {{{28}, kOpen}}},
          {&Release::actuator, {{{26}, kOpen}}},
          {&Release::threshold_inclusive, {{{32, 6}, {33}}, {{33, 4}, {34}}, {{34, 3}, kOpen}}},
          {&Release::asks_provider_for_gpus, {{{27}, kOpen}}},
          {&Release::system_pods_expire, {{{33}, kOpen}}},
          {&Release::budgets_hold_safe_pods, {{kFirst, {29}}}},
          {&Release::waits_for_completion, {{{36}, kOpen}}},
          {&Release::simulation_drops_node, {{{32, 3}, {33, 5}}, {{34}, {34, 4}}, {{35}, {35, 1}}}},
          {&Release::simulation_taints_node, {{{33, 5}, {34}}, {{34, 4}, {35}}, {{35, 1}, kOpen}}},
          {&Release::zero_unneeded_time_is_instant, {{{35}, kOpen}}},
          {&Release::always_updates_soft_taints, {{{30, 5}, {31}}, {{31, 3}, {32}}, {{32, 2}, kOpen}}},
          {&Release::taints_in_parallel, {{{32}, kOpen}}},
          {&Release::counts_running_deletions, {{{17}, kOpen}}},
          {&Release::empty_deletion_starts_cooldown,
           {{kFirst, {15}}, {{16, 7}, {17}}, {{17, 4}, {18}}, {{18, 3}, {19}}, {{19, 1}, kOpen}}},
          {&Release::drain_starts_cooldown,
           {{{16, 7}, {17}}, {{17, 4}, {18}}, {{18, 3}, {19}}, {{19, 1}, kOpen}}},
          {&Release::ledger, {{{30, 2}, kOpen}}},
      });
}

}  // namespace scalerace::autoscaler
