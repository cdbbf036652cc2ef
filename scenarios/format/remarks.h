#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/value.h"
#include "scenarios/format/scenario.h"

namespace scalerace {

// The kind of the assumption about HPAs without load, for whoever gives them one later.
constexpr const char* kNoLoadNote = "No load is given for a metric by which the HPA scales {}.";

// Adds the defaults that matter to `assumptions`, and to `warnings` what is allowed but hardly meant. The
// document is the one that the scenario was read from, and tells what was left out.
void add_remarks(Scenario& scenario, const Value& document);

// The paths of the external loads that no metric of their workload's HPA reads.
std::vector<std::string> unread_loads(const Scenario& scenario);

}  // namespace scalerace
