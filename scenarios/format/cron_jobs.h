#pragma once

#include "scenarios/format/scenario.h"

namespace scalerace {

// Works out the CronJobs' schedules, which depend on the scenario's clock, and gives them their defaults.
// `written` is the document's `workloads`. Throws InputError.
void complete_cron_jobs(Scenario& scenario, const Value& written);

// Adds the assumptions and warnings about them.
void remark_on_cron_jobs(Scenario& scenario, const Value& written);

}  // namespace scalerace
