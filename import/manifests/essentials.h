#pragma once

#include <string_view>

#include "input/value.h"

namespace scalerace::manifests {

// The object less what is large or private: managed fields, other tools' annotations, environments,
// commands (but the autoscaler's), the contents of volumes, a node's images.
Value essentials_of(const Value& object, std::string_view kind);

}  // namespace scalerace::manifests
