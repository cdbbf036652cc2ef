#pragma once

#include "import/manifests/cluster.h"

// The pods that a cloud runs in each of its clusters, and that a repository does not show.
namespace scalerace::manifests {

// Sets the cluster's `platform`, unless the input shows what really runs.
void recognise_platform(Reading& reading);

// Takes out those that no node could run and says what is assumed, once the overrides are known.
void complete_system_pods(Value& document, const Cluster& cluster, Remarks& assumptions);

}  // namespace scalerace::manifests
