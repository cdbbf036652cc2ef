#pragma once

#include <array>

#include "sim/time.h"
#include "sim/version.h"

namespace scalerace::mcm {

constexpr Version kOldestVersion{0, 39, 0};
constexpr Version kNewestVersion{0, 62, 1};
constexpr std::array kPatches{Version{0, 55, 1}, Version{0, 56, 1}, Version{0, 57, 1},
                              Version{0, 60, 2}, Version{0, 61, 3}, kNewestVersion};
constexpr std::array kRecordedVersions{Version{0, 39, 0}, Version{0, 55, 1}, Version{0, 56, 1}};

// How one release behaves. The controllers read these switches, not the version.
struct Release {
  // The machine controller.
  bool wakes_on_any_write = false;
  Duration short_retry{};
  Duration medium_retry{};
  Duration out_of_capacity_retry{};
  bool one_health_replacement_at_a_time = false;
  bool separate_deletion_queue = false;

  // The manager.
  bool manager_probes_api = false;  // it still held a machine controller of its own, with its safety loop
  bool reads_ledger = false;
  bool deletes_marked_at_once = false;  // as it does Failed machines, whatever the replicas
  bool counts_terminating = false;
  bool deletes_failed_last = false;
  bool deletes_marked_up_to_stamp = false;

  bool operator==(const Release&) const = default;
};

Release release_of(Version version);

// How this provider behaves in one release of the autoscaler.
struct ProviderRelease {
  bool reports_errors = false;
  bool roll_guard = false;
  bool resets_marks = false;
  bool skips_failed = false;
  bool write_deadline = false;
  bool repairs_size = false;

  bool operator==(const ProviderRelease&) const = default;
};

ProviderRelease provider_release_of(Version autoscaler);

}  // namespace scalerace::mcm
