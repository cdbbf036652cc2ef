#pragma once

#include "sim/enum_names.h"

namespace scalerace {

// Whose flag defaults apply.
enum class FlagDefaults { kUpstream, kGardener };
constexpr auto enum_names(FlagDefaults) { return std::array{"upstream", "gardener"}; }

}  // namespace scalerace
