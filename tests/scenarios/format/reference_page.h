#pragma once

#include <string>

namespace scalerace::testing {

// docs/scenario-reference.md, made from the schema: a table for each map of fields.
std::string scenario_reference();

}  // namespace scalerace::testing
