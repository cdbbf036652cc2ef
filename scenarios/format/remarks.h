#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/value.h"
#include "scenarios/format/scenario.h"

namespace scalerace {

// The kinds of the assumptions about HPAs without replicas or load, for whoever gives them those later.
constexpr const char* kNoReplicasNote =
    "No replicas are given for {}, so the run starts with one pod, below the HPA's minimum.";
constexpr const char* kNoLoadNote = "No load is given for a metric by which the HPA scales {}.";

// Adds the defaults that matter to `assumptions`, and to `warnings` what is allowed but hardly meant. The
// document is the one that the scenario was read from, and tells what was left out.
void add_remarks(Scenario& scenario, const Value& document);

// The paths of the external loads that no metric of their workload's HPA reads.
std::vector<std::string> unread_loads(const Scenario& scenario);

}  // namespace scalerace
