#pragma once

#include <memory>
#include <vector>

#include "models/api/program.h"
#include "models/cluster/metrics_api.h"
#include "models/hpa/settings.h"

namespace scalerace::hpa {

// What the HPA controller works on that outlives it.
struct Surroundings {
  const Settings& settings;
  cluster::Cluster& cluster;
  cluster::MetricsApi& metrics;
  std::vector<Time>& last_scale;   // from each HPA's status
  std::vector<WorkloadId> scaled;  // the workloads that have an HPA at any time of the run
};

// Starts one life of the HPA controller.
std::unique_ptr<api::Controller> start(api::Program& program, const Surroundings& surroundings);

}  // namespace scalerace::hpa
