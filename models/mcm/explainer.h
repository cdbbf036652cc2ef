#pragma once

#include "models/common/explain/explainer.h"

namespace scalerace::mcm {

std::unique_ptr<explain::Explainer> make_explainer(const Model& model, const explain::Query& query);

}  // namespace scalerace::mcm
