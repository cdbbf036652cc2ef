#pragma once

#include "models/cluster/metrics_api.h"
#include "recording/context.h"

namespace scalerace::recording {

// Answers a request to the resource, custom or external metrics API from the scenario's load.
Response serve_metrics(Context& context, cluster::MetricsApi& load, const Request& request);

}  // namespace scalerace::recording
