#pragma once

#include "models/common/explain/explainer.h"

namespace scalerace::hpa {

std::unique_ptr<explain::Explainer> make_explainer(const Model& model, const explain::Query& query);

}  // namespace scalerace::hpa
