#pragma once

#include "input/fields/reading.h"
#include "scenarios/format/scenario.h"

namespace scalerace {

// Refuses a document that is not a scenario, or is one of a newer version.
void check_is_scenario(const Value& document);

// Reads a document whose `copies` are expanded and whose manifests are merged in. Throws InputError.
Scenario read_scenario(const Value& document, const ReadOptions& options = {});

}  // namespace scalerace
