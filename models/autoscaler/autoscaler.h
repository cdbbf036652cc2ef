#pragma once

#include <memory>

#include "models/common/world.h"

namespace scalerace::autoscaler {

// Starts one process of the Cluster Autoscaler.
std::unique_ptr<api::Controller> start(api::Program& program, World& world);

std::unique_ptr<explain::Explainer> make_explainer(const Model& model, const explain::Query& query);

}  // namespace scalerace::autoscaler
