#pragma once

#include <vector>

#include "reports/html/activity/run_view.h"
#include "reports/html/drawing/step_chart.h"

namespace scalerace::html {

// The CPU and the memory that the scenario demands of a workload, each if it ever changes.
std::vector<StepChart> load_charts(const RunView& run, WorkloadId workload);

}  // namespace scalerace::html
