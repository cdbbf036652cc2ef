#pragma once

#include "reports/html/activity/run_view.h"

namespace scalerace::html {

// A close-up of one violation: its charts, its lanes and its steps.
Markup incident_section(const RunView& run, const Violation& violation);

// Charts and lanes from start to end.
Markup whole_run_figure(const RunView& run);

}  // namespace scalerace::html
