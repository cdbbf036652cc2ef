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
      .checks_direction = from(18),
      .any_failed_metric_ends_sync = !from(16),
      .behavior = from(18),
      .stabilizes_one_way = !from(21),
      .base_undoes_both_directions = from(26),
      .missing_pods_use_target = from(26),
      .tolerance_by_bounds = from(33),
  };
}

}  // namespace scalerace::hpa
