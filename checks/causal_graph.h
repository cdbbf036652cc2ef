#pragma once

#include <vector>

#include "checks/circumstances.h"
#include "checks/judgement.h"

namespace scalerace {

// The few steps that led to a finding, in order of time. Like records are one step, under the first's id,
// and each step's `causes` are the nearest earlier steps that lead to it.
std::vector<Narrated> chain_of_causes(const Detection& finding, const Circumstances& circumstances,
                                      const Names& names);

}  // namespace scalerace
