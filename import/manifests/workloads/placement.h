#pragma once

#include <set>
#include <string>

#include "import/manifests/notes.h"
#include "scenarios/format/scenario.h"

// Where a scenario's pods could go, judged without running it.
namespace scalerace::manifests {

// Adds the labels that a kubelet or a cloud sets on every node, where a workload selects by them.
void add_well_known_labels(Scenario& scenario);

// Raises the size of the `open` groups, within their maximum, until the pods fit.
void size_for_pods(Scenario& scenario, const std::set<std::string>& open);

// Warns of each workload whose pods no node could ever take.
void warn_of_homeless_workloads(const Scenario& scenario, Remarks& warnings);

}  // namespace scalerace::manifests
