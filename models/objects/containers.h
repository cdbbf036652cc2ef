#pragma once

#include <vector>

#include "models/objects/workload_spec.h"

// What the containers of a running pod request and use. Amounts are in thousandths.
namespace scalerace {

// 0 if the list lacks the resource.
int64_t amount_of(const ResourceList& list, std::string_view resource);

// The request of a pod once its init containers have finished.
int64_t running_request(const WorkloadSpec& workload, std::string_view resource);

// What the HPA divides a Resource metric by. It is 0 if a container that counts has no request.
int64_t utilization_request(const WorkloadSpec& workload, const MetricSpec& metric);

// The load that a Resource metric measures: `part / whole` of `load`.
struct MeasuredLoad {
  const ResourceLoad* load = nullptr;  // null if it is unknown
  int64_t part = 1;
  int64_t whole = 1;

  int64_t share_of(int64_t amount) const;
};

// A container without a load of its own has a share of the pod's, in proportion to its request.
MeasuredLoad measured_load(const WorkloadSpec& workload, const MetricSpec& metric);

// Each series of the load, also the empty ones.
std::vector<const StepSeries*> all_series(const Load& load);

}  // namespace scalerace
