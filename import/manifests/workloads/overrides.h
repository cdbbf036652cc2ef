#pragma once

#include "import/manifests/cluster.h"

namespace scalerace::manifests {

// Fills in what depends on the scenario's own fields and --set: the workloads' containers, load and
// replicas. `originals` has the path of each copy's original.
void complete_workloads(const Cluster& cluster, const std::map<std::string, std::string>& originals,
                        Value& document, Remarks& assumptions, std::vector<InputError>& gaps);

}  // namespace scalerace::manifests
