#pragma once

#include "checks/series.h"

// How well a workload was served. A pod serves while it is Ready and its instance is alive.
namespace scalerace {

StepSeries serving_pods(const SeriesRecorder::OfWorkload& series);
// The time with more load than the serving pods can take.
Duration overload_time(const WorkloadSpec& workload, const StepSeries& serving_pods, Time end);
// The time in which a Deployment or StatefulSet wants pods and none serves, from its first serving pod on.
Duration down_time(const WorkloadSpec& workload, const SeriesRecorder::OfWorkload& series,
                   const StepSeries& serving_pods, Time end);

}  // namespace scalerace
