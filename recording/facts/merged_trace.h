#pragma once

#include <vector>

#include "import/logs/history/history.h"
#include "recording/play.h"

namespace scalerace::recording {

// A recording as a trace for the checks: its facts, and the loops that the autoscaler's log tells of.
// `logged` is null if no autoscaler ran.
std::vector<Record> merged_trace(const Played& played, const logs::History* logged, Duration duration);

}  // namespace scalerace::recording
