#pragma once

#include "import/manifests/notes.h"
#include "scenarios/format/scenario.h"

// Where a scenario's pods could go, judged without running it.
namespace scalerace::manifests {

bool must_spread_over_zones(const WorkloadSpec& workload);

// Raises the size of the `open` groups, within their maximum, until the pods fit.
void size_for_pods(Scenario& scenario, const std::set<std::string>& open);

// Warns of each workload whose pods no node could ever take.
void warn_of_unschedulable_workloads(const Scenario& scenario, Remarks& warnings);

}  // namespace scalerace::manifests
