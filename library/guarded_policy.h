#pragma once

#include <vector>

#include "scalerace/policy.h"

namespace scalerace {

// Adds a library user's policy, wrapped so that an invalid answer or an exception becomes an InputError that
// names it. Throws std::invalid_argument if the name is taken, or cannot be written in --policy.
void add_guarded(NamedPolicy policy, std::vector<NamedPolicy>& added);

}  // namespace scalerace
