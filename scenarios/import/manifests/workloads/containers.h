#pragma once

#include <vector>

#include "scenarios/import/manifests/notes.h"

// What the containers of a pod's spec add up to.
namespace scalerace::manifests {

// Its containers and sidecars.
std::vector<Value> running_containers(const Value& spec);

// As the scheduler counts them, with init containers and overhead.
ResourceList pod_requests(const Value& spec, NeededValues& needed);

// A pod has a limit only where each of its containers has one.
ResourceList pod_limits(const Value& spec, NeededValues& needed);

}  // namespace scalerace::manifests
