#include "models/autoscaler/releases.h"

#include <algorithm>
#include <vector>

namespace scalerace::autoscaler {
namespace {

// Minor and patch of a 1.x release.
struct Point {
  int minor = 0;
  int patch = 0;
};

// From the first release, up to and without the second.
struct Span {
  Point from;
  Point before;
};

struct Switch {
  bool Release::* member;
  std::vector<Span> spans;
};

constexpr Point kFirst{0};
constexpr Point kOpen{1'000'000};

// Several spans mean a change that was backported to older minor releases.
const std::vector<Switch>& switches() {
  static const std::vector<Switch> table = {
      {&Release::starts_in_cooldown, {{kFirst, {22}}}},
      {&Release::cleans_unready_nodes, {{{26}, kOpen}}},
      {&Release::exits_after_unregistered, {{kFirst, {24}}}},
      {&Release::exits_on_unregistered_error, {{kFirst, {16}}}},
      {&Release::exits_after_create_errors, {{{22}, {31}}}},
      {&Release::refusal_passes_for_deletion, {{{28}, {28, 5}}, {{29}, {29, 3}}}},
      {&Release::exits_after_scale_up, {{kFirst, {34}}}},
      {&Release::asks_provider_if_deleted, {{{26}, kOpen}}},
      {&Release::skips_errored_instances, {{{28}, kOpen}}},
      {&Release::skips_statusless_instances, {{{28}, {28, 6}}, {{29}, {29, 4}}}},
      {&Release::unregistered_are_unready, {{kFirst, {16}}}},
      {&Release::starting_means_never_ready, {{kFirst, {20, 1}}}},
      {&Release::upcoming_needs_order, {{{36}, kOpen}}},
      {&Release::upcoming_ignores_long_unregistered, {{kFirst, {0, 1}}}},
      {&Release::fulfilment_clears_backoff, {{kFirst, {30}}}},
      {&Release::timeout_cancels_order, {{{36}, kOpen}}},
      {&Release::sizes_judged_by_target, {{{28}, kOpen}}},
      {&Release::batches_unregistered, {{{28}, kOpen}}},
      {&Release::hides_starting_nodes, {{{27}, kOpen}}},
      {&Release::drained_pods_are_pending, {{{26}, kOpen}}},
      {&Release::terminating_pods_are_pending, {{{26}, {30, 5}}}},
      {&Release::pending_pods_take_room, {{{14}, kOpen}}},
      {&Release::fitting_pod_blocks_scale_down, {{kFirst, {24}}}},
      {&Release::estimator_checks_new_node, {{{25}, kOpen}}},
      {&Release::planner, {{{28}, kOpen}}},
      {&Release::actuator, {{{26}, kOpen}}},
      {&Release::threshold_inclusive, {{{32, 6}, {33}}, {{33, 4}, {34}}, {{34, 3}, kOpen}}},
      {&Release::system_pods_expire, {{{33}, kOpen}}},
      {&Release::counts_running_deletions, {{{17}, kOpen}}},
      {&Release::empty_deletion_starts_cooldown,
       {{kFirst, {15}}, {{16, 7}, {17}}, {{17, 4}, {18}}, {{18, 3}, {19}}, {{19, 1}, kOpen}}},
      {&Release::drain_starts_cooldown,
       {{{16, 7}, {17}}, {{17, 4}, {18}}, {{18, 3}, {19}}, {{19, 1}, kOpen}}},
      {&Release::mcm_reports_errors, {{{20}, kOpen}}},
      {&Release::mcm_roll_guard, {{{20}, kOpen}}},
      {&Release::mcm_resets_marks, {{{20}, kOpen}}},
      {&Release::mcm_skips_failed, {{{20}, kOpen}}},
      {&Release::mcm_write_deadline, {{{20}, kOpen}}},
      {&Release::mcm_repairs_size, {{kFirst, {20}}}},
      {&Release::ledger, {{{30, 2}, kOpen}}},
      {&Release::aws_placeholders, {{{12, 8}, {13}}, {{13, 7}, {14}}, {{14, 5}, {15}}, {{15, 3}, kOpen}}},
      {&Release::aws_unfulfillable, {{{24}, kOpen}}},
      {&Release::aws_refreshes_after_deletion_at_once, {{kFirst, {22}}}},
      {&Release::aws_skips_terminating, {{{28}, kOpen}}},
      {&Release::aws_rereads_for_placeholders, {{{28, 6}, {29}}, {{29, 4}, {30}}, {{30, 2}, kOpen}}},
  };
  return table;
}

}  // namespace

Release release_of(Version version) {
  version = std::clamp(version, kOldestVersion, kNewestVersion);
  const auto reached = [&](Point point) { return version >= Version{1, point.minor, point.patch}; };
  Release release;
  for (const Switch& one : switches()) {
    release.*one.member = std::ranges::any_of(
        one.spans, [&](Span span) { return reached(span.from) && !reached(span.before); });
  }
  return release;
}

}  // namespace scalerace::autoscaler
