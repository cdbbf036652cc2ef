#pragma once

#include <string>

#include "input/text_writer.h"
#include "input/value.h"
#include "scenarios/format/scenario.h"

namespace scalerace {

enum class Detail {
  kFull,     // every default filled in, as `show` prints it
  kCompact,  // without what a reader would fill in again
};

// The scenario as a document that stands alone (no manifests, no series files) and reads back the same.
Value to_value(const Scenario& scenario, Detail detail = Detail::kFull);

// The JSON Schema of a scenario file, as JSON text.
std::string scenario_schema();

}  // namespace scalerace
