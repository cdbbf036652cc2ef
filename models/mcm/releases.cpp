#include "models/mcm/releases.h"

#include "models/common/release_table.h"

namespace scalerace::mcm {

Release release_of(Version version) {
  const auto from = [&](int minor, int patch = 0) { return version >= Version{0, minor, patch}; };
  // 0.60.3 is a backport of 0.61.2's manageReplicas.
  const bool counts_failed = from(61, 2) || (from(60, 3) && !from(61));
  return {
      .wakes_on_any_write = !from(51),
      .short_retry = from(51) ? 5s : 15s,
      .waits_long_for_capacity = from(58),
      .one_health_replacement_at_a_time = from(44),
      .skips_drain_of_dead_node = !from(50),
      .separate_deletion_queue = from(58),
      .times_creation_from_start = from(60),
      .pauses_after_finalizer = !from(60, 1),
      .deletes_machine_with_node = from(61),
      .manager_probes_api = !from(49),
      .surge_counts_status = from(40),
      .raises_only_newest_set = from(48),
      .reads_ledger = from(56),
      .copies_ledger = !from(62),
      .deletes_marked_at_once = from(57, 1) && !counts_failed,
      .counts_failed = counts_failed,
      .counts_terminating = counts_failed && !from(62),
      .deletes_marked_up_to_stamp = from(61, 3),
  };
}

Release release_for(Version version, const RemovalProtocol& protocol) {
  Release release = release_of(version);
  release.reads_ledger = release.reads_ledger || protocol.ledger;
  // Blocked drains must not hold all the workers that a recorded scale-up needs.
  release.separate_deletion_queue = release.separate_deletion_queue || protocol.record_scale_ups;
  return release;
}

ProviderRelease provider_release_of(Version autoscaler) {
  using namespace release_table;
  return look_up<ProviderRelease>(
      autoscaler,
      {
          {&ProviderRelease::reports_errors, {{{20}, kOpen}}},
          {&ProviderRelease::roll_guard, {{{20}, kOpen}}},
          {&ProviderRelease::resets_marks, {{{20}, kOpen}}},
          {&ProviderRelease::skips_failed, {{{20}, kOpen}}},
          {&ProviderRelease::write_deadline, {{{20}, kOpen}}},
          {&ProviderRelease::repairs_size, {{kFirst, {20}}}},
          {&ProviderRelease::stamps_ledger,
           {{{30, 3}, {31}}, {{31, 1}, {32}}, {{32, 3}, {33}}, {{33, 1}, {34}}, {{34, 1}, kOpen}}},
          {&ProviderRelease::fails_on_unlisted_nodes, {{{30, 2}, {35}}}},
      });
}

}  // namespace scalerace::mcm
