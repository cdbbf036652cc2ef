#pragma once

#include <vector>

#include "analysis/timeline/timeline.h"
#include "import/logs/history/history.h"

namespace scalerace {

// The history's records and notes in words, less the routine ones.
std::vector<TimelineEntry> timeline_entries(const logs::History& history);

// Each group's target and each workload's replicas, where some line gives a size.
std::vector<NamedSeries> logged_series(const logs::History& history);

}  // namespace scalerace
