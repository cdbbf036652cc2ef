#pragma once

#include <vector>

#include "import/manifests/notes.h"

// What the containers of a pod's spec add up to.
namespace scalerace::manifests {

// Its containers and sidecars.
std::vector<Value> running_containers(const Value& spec);

// Their cpu and memory, as a scenario's `containers`. Null for a null spec.
Value containers_field(const Value& spec);

// Adds a LimitRange's defaults for containers to `resources`, which has `requests` and `limits`.
void add_limit_range(const Value& range, Value& resources);

// The spec after admission, which gives each container the defaults that it lacks.
Value with_default_resources(Value spec, const Value& defaults);

// As the scheduler counts them, with init containers and overhead.
ResourceList pod_requests(const Value& spec, NeededValues& needed);

// A pod has a limit only where each of its containers has one.
ResourceList pod_limits(const Value& spec, NeededValues& needed);

}  // namespace scalerace::manifests
