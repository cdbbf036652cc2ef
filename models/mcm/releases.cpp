#include "models/mcm/releases.h"

#include "models/common/release_table.h"

namespace scalerace::mcm {

Release release_of(Version version) {
  const auto from = [&](int minor, int patch = 0) { return version >= Version{0, minor, patch}; };
  // Nothing between 0.39 and 0.55 is recorded; those releases take the later behaviour.
  const bool of_2021 = !from(40);
  return {
      .wakes_on_any_write = of_2021,
      .short_retry = of_2021 ? 15s : 5s,
      .medium_retry = 3min,
      .out_of_capacity_retry = from(58) ? 10min : 3min,
      .one_health_replacement_at_a_time = !of_2021,
      .separate_deletion_queue = from(58),
      .manager_probes_api = of_2021,
      .reads_ledger = from(56),
      .deletes_marked_at_once = from(57, 1) && !from(61, 2),
      .counts_terminating = from(61, 2) && !from(62),
      .deletes_failed_last = from(61, 2),
      .deletes_marked_up_to_stamp = from(61, 3),
  };
}

ProviderRelease provider_release_of(Version autoscaler) {
  using namespace release_table;
  return look_up<ProviderRelease>(autoscaler, {
                                                  {&ProviderRelease::reports_errors, {{{20}, kOpen}}},
                                                  {&ProviderRelease::roll_guard, {{{20}, kOpen}}},
                                                  {&ProviderRelease::resets_marks, {{{20}, kOpen}}},
                                                  {&ProviderRelease::skips_failed, {{{20}, kOpen}}},
                                                  {&ProviderRelease::write_deadline, {{{20}, kOpen}}},
                                                  {&ProviderRelease::repairs_size, {{kFirst, {20}}}},
                                              });
}

}  // namespace scalerace::mcm
