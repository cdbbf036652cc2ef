#pragma once

#include <array>

#include "sim/version.h"

namespace scalerace::hpa {

constexpr Version kOldestVersion{1, 7, 0};
constexpr Version kDefaultVersion{1, 34, 3};  // the newest that is recorded
constexpr Version kOwnToleranceVersion{1, 35, 0};
constexpr Version kScaleToZeroVersion{1, 37, 0};
constexpr Version kNewestVersion{1, 37, 0};
constexpr std::array kPatches{Version{1, 7, 2}, kDefaultVersion, kNewestVersion};

// How one release behaves. The model reads these switches and never compares versions.
struct Release {
  bool forbidden_windows = false;  // a pause after each write, in place of stabilisation
  bool zero_becomes_one = false;
  bool rate_limit_beats_max = false;
  bool current_from_status = false;
  bool counts_terminating_pods = false;
  bool pending_pods_lack_metrics = false;  // and so are not set aside as unready
  bool checks_direction = false;           // no proposal may move against its own ratio
  bool any_failed_metric_ends_sync = false;
  bool behavior = false;
  bool stabilizes_one_way = false;  // by one window alone, which can move the count the wrong way
  bool base_undoes_both_directions = false;
  bool missing_pods_use_target = false;  // where that is above 100 %
  bool tolerance_by_bounds = false;
  bool retries_conflicts = false;
  bool own_tolerance = false;
  bool scales_to_zero = false;
  bool syncs_at_once = false;      // a new or edited HPA
  bool awaits_own_status = false;  // no sync until the cache shows the last status that it wrote

  bool operator==(const Release&) const = default;
};

Release release_of(Version version);

}  // namespace scalerace::hpa
