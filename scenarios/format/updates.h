#pragma once

#include "input/fields/reading.h"
#include "scenarios/format/scenario.h"

// A file gives an `update` event as a patch; a run takes the whole state that it leaves.
namespace scalerace {

// Applies the patches in order of time. A repeating update that others interleave with leaves a different
// state each time, so its repeats become events of their own, at the end of the list.
void resolve_updates(Scenario& scenario, const Value& document, fields::Reading& reading);

// The inverse: adds each patch to the written list of events.
void write_update_patches(const Scenario& scenario, Value& events);

// A merge patch of a workload, in which one of a budget's two amounts replaces the other.
Value patch_workload(const Value& workload, const Value& patch);

}  // namespace scalerace
