#pragma once

#include <span>

#include "models/objects/trace.h"

namespace scalerace {

// What a record is about. An id is not valid where it has none.
GroupId group_of(const Record& record);
WorkloadId workload_of(const Record& record);
// Points into the record.
std::span<const MachineId> machines_of(const Record& record);

}  // namespace scalerace
