#pragma once

#include "input/value.h"

namespace scalerace {

// Turns each list of "--flag=value" in a scenario document into a map, which can be merged and overridden.
void spell_flags_as_maps(Value& document);

}  // namespace scalerace
