#pragma once

#include <string>

#include "input/value.h"

namespace scalerace {

// Something that was read but is not modelled.
struct Ignored {
  std::string name;  // what `allowIgnored` lists
  std::string why;
  bool hard_placement_rule = false;
  Location where;
  Value written;  // so that `diff` sees a change in it; never printed, since it may be a secret
};

}  // namespace scalerace
