#pragma once

#include <memory>

#include "models/autoscaler/node_provider.h"
#include "models/cluster/cluster.h"

namespace scalerace::autoscaler {

// Starts one life of the Cluster Autoscaler.
std::unique_ptr<api::Controller> start(api::Program& program, const Settings& settings,
                                       cluster::Cluster& cluster, const ProviderFactory& make_provider);

}  // namespace scalerace::autoscaler
