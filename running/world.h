#pragma once

#include <array>
#include <optional>

#include "models/api/supervisor.h"
#include "models/asg/auto_scaling_groups.h"
#include "models/hpa/controller.h"
#include "models/mcm/control_plane.h"
#include "scenarios/format/scenario.h"

namespace scalerace {

// The cluster, the cloud and the controllers of one run, settled as at time 0.
struct World {
  World(const Scenario& scenario, Environment& shared);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // Empty for a component that has nothing to do in the scenario.
  std::optional<api::Supervisor>& supervisor(Component component) {
    return supervisors.at(static_cast<size_t>(component));
  }

  Environment& environment;
  api::Server server;
  cluster::Cluster cluster;
  mcm::ControlPlane machines;
  asg::AutoScalingGroups aws;
  hpa::MetricsApi metrics;
  hpa::Surroundings hpa_surroundings;
  std::array<std::optional<api::Supervisor>, kEnumSize<Component>> supervisors;
};

}  // namespace scalerace
