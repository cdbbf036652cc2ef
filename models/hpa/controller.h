#pragma once

#include <memory>
#include <vector>

#include "models/api/program.h"
#include "models/cluster/metrics_api.h"
#include "models/common/model.h"
#include "models/hpa/settings.h"

namespace scalerace::hpa {

// What the HPA controller works on. All of it outlives a restart.
struct Dependencies {
  const Settings& settings;
  cluster::Cluster& cluster;
  cluster::MetricsApi& metrics;
  // The workloads that the scenario gives an HPA at any time. Before 1.37 their syncs are timed from the
  // start of the run, so that `hpa.firstSync` applies to them all.
  std::vector<WorkloadId> declared;
};

// Starts the HPA controller, at time 0 or after a restart.
std::unique_ptr<api::Controller> start(api::Program& program, const Dependencies& dependencies);

std::unique_ptr<explain::Explainer> make_explainer(const Model& model, const explain::Query& query);

}  // namespace scalerace::hpa
