#pragma once

#include <memory>

#include "models/api/program.h"
#include "models/common/model.h"
#include "models/mcm/control_plane.h"
#include "models/mcm/settings.h"

namespace scalerace::mcm {

// Starts the manager: the MachineDeployment, MachineSet and overshoot controllers.
std::unique_ptr<api::Controller> start_manager(api::Program& program, const Settings& settings,
                                               ControlPlane& plane, cluster::Cluster& cluster);

// Starts the machine controller, which creates, watches and deletes the machines one by one.
std::unique_ptr<api::Controller> start_machine_controller(api::Program& program, const Settings& settings,
                                                          ControlPlane& plane, cluster::Cluster& cluster);

std::unique_ptr<explain::Explainer> make_explainer(const Model& model, const explain::Query& query);

}  // namespace scalerace::mcm
