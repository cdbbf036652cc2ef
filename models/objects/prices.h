#pragma once

#include <vector>

#include "models/objects/node_group_spec.h"

namespace scalerace {

// An estimate from cores and memory, in dollars an hour.
double price_by_size(const NodeGroupSpec& group);

bool has_prices(const std::vector<NodeGroupSpec>& groups);

// What a node of each group costs in an hour. A group without a price is weighed by its cores and memory: at
// the rate of the groups that have one, so that the currency does not matter, or else at AWS's rate in
// dollars.
std::vector<double> hourly_prices(const std::vector<NodeGroupSpec>& groups);

}  // namespace scalerace
