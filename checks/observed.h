#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/series_key.h"
#include "models/objects/step_series.h"

namespace scalerace {

struct NamedSeries {
  std::string name;  // such as `nodeGroups.z3.target`
  StepSeries steps;

  std::optional<SeriesKey> key() const { return SeriesKey::parse(name); }
  bool is_desired_state() const { return key() && key()->is_desired_state(); }

  bool operator==(const NamedSeries&) const = default;
};

// What a real system did.
struct Observed {
  Duration tolerance = 25s;
  int seeds = 10;
  double share = 0.5;
  std::vector<NamedSeries> series;
  std::optional<Time> until{};  // empty: to the end of the run

  Time end(Duration run) const { return until && *until < run ? *until : run; }
};

}  // namespace scalerace
