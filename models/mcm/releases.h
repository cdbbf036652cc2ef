#pragma once

#include <array>

#include "scalerace/policy.h"
#include "sim/time.h"
#include "sim/version.h"

namespace scalerace::mcm {

constexpr Version kOldestVersion{0, 39, 0};
constexpr Version kNewestVersion{0, 62, 1};
constexpr std::array kPatches{Version{0, 55, 1}, Version{0, 56, 1}, Version{0, 57, 1},
                              Version{0, 60, 3}, Version{0, 61, 3}, kNewestVersion};

// How one release behaves. The controllers read these switches, not the version.
struct Release {
  // The machine controller.
  bool wakes_on_any_write = false;
  Duration short_retry{};
  bool waits_long_for_capacity = false;
  bool one_health_replacement_at_a_time = false;
  bool skips_drain_of_dead_node = false;
  bool separate_deletion_queue = false;
  bool times_creation_from_start = false;  // and not from Pending
  bool pauses_after_finalizer = false;
  bool deletes_machine_with_node = false;

  // The manager.
  bool manager_probes_api = false;  // it still held a machine controller of its own, with its safety loop
  bool surge_counts_status = false;
  bool raises_only_newest_set = false;
  bool reads_ledger = false;
  bool copies_ledger = false;
  bool deletes_marked_at_once = false;  // as it does Failed machines, whatever the replicas
  bool counts_failed = false;           // and deletes nothing while it is short
  bool counts_terminating = false;
  bool deletes_marked_up_to_stamp = false;

  bool operator==(const Release&) const = default;
};

Release release_of(Version version);
// With what a policy's protocol needs, even if the release is too old for it.
Release release_for(Version version, const RemovalProtocol& protocol);

// How this provider behaves in one release of the autoscaler.
struct ProviderRelease {
  bool reports_errors = false;
  bool roll_guard = false;
  bool resets_marks = false;
  bool skips_failed = false;
  bool write_deadline = false;
  bool repairs_size = false;
  bool stamps_ledger = false;
  bool fails_on_unlisted_nodes = false;

  bool operator==(const ProviderRelease&) const = default;
};

ProviderRelease provider_release_of(Version autoscaler);

}  // namespace scalerace::mcm
