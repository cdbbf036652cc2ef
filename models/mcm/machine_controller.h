#pragma once

#include <memory>

#include "models/api/program.h"
#include "models/mcm/control_plane.h"
#include "models/mcm/settings.h"

namespace scalerace::mcm {

// Starts one life of the machine controller, which creates, watches and deletes the machines one by one.
std::unique_ptr<api::Controller> start_machine_controller(api::Program& program, const Settings& settings,
                                                          ControlPlane& plane, cluster::Cluster& cluster);

}  // namespace scalerace::mcm
