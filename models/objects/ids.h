#pragma once

#include <cstdint>

#include "scalerace/values.h"

// The ids that no policy sees.
namespace scalerace {

using MachineSetId = Id<struct MachineSetTag>;
using PodId = Id<struct PodTag>;
using ShapeId = Id<struct ShapeTag>;             // a node shape in the Catalog
using RecordId = Id<struct RecordTag, int64_t>;  // position in the trace

}  // namespace scalerace
