#pragma once

#include "reports/html/activity/run_view.h"

namespace scalerace::html {

// Step charts of the node groups and workloads that violate a check or change most. Where they are many,
// their sum comes first, more are folded away, and a note counts the rest.
Markup draw_run_charts(const RunView& run);

// Step charts of the few that the violation and its causes are about.
Markup draw_incident_charts(const RunView& run, const Violation& violation, const TimeAxis& axis);

}  // namespace scalerace::html
