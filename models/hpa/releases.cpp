#include "models/hpa/releases.h"

namespace scalerace::hpa {

Release release_of(Version version) {
  const auto from = [&](int minor, int patch = 0) { return version >= Version{1, minor, patch}; };
  return {
      .forbidden_windows = !from(12),
      .zero_becomes_one = !from(7, 2),
      .rate_limit_beats_max = !from(9),
      .current_from_status = !from(16),
      .counts_terminating_pods = !from(12),
      .pending_pods_lack_metrics = from(12) && !from(16),
      .checks_direction = from(18),
      .any_failed_metric_ends_sync = !from(16),
      .behavior = from(18),
      .stabilizes_one_way = !from(21),
      .base_undoes_both_directions = from(26),
      .missing_pods_use_target = from(26),
      .tolerance_by_bounds = from(33),
      .retries_conflicts = from(34),
      .own_tolerance = version >= kOwnToleranceVersion,
      .scales_to_zero = version >= kScaleToZeroVersion,
      .syncs_at_once = from(37),
      .awaits_own_status = from(37),
  };
}

}  // namespace scalerace::hpa
