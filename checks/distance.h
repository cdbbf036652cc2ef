#pragma once

#include <optional>
#include <vector>

#include "checks/judgement.h"
#include "models/objects/step_series.h"

namespace scalerace {

// The smallest shift d such that, at every time from 0 to `horizon`, each series' value lies between the
// least and the greatest value that the other takes within d of that time. Empty if no shift suffices.
std::optional<Duration> distance_between(const StepSeries& one, const StepSeries& other, Time horizon);

// Of each observed series from the simulated one of its name, up to `duration` less the tolerance.
std::vector<Distance> distances_from(const Observed& observed, const std::vector<NamedSeries>& simulated,
                                     Duration duration);

}  // namespace scalerace
