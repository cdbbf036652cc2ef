#pragma once

#include <string>
#include <vector>

#include "models/autoscaler/estimator.h"

namespace scalerace::autoscaler {

ExpansionOption describe_option(const Catalog& catalog, const NodeTemplate& node, const Estimate& estimate);

// Each expander keeps the options that it likes best. A tie at the end is settled at random.
GroupId expand(const Catalog& catalog, const std::vector<std::string>& expanders,
               std::vector<ExpansionOption> options, Random& random);

}  // namespace scalerace::autoscaler
