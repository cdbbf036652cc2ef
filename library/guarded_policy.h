#pragma once

#include <vector>

#include "scalerace/policy.h"

namespace scalerace {

// Adds a library user's policy, in such a way that an answer out of bounds, or an exception, is an InputError
// that names it. The models trust the answers that reach them. Throws std::invalid_argument for a name that
// no expression could hold, or that `added` has already.
void add_guarded(NamedPolicy policy, std::vector<NamedPolicy>& added);

}  // namespace scalerace
