#pragma once

#include "checks/check.h"
#include "checks/judgement.h"
#include "checks/series.h"

namespace scalerace {

// Counts during a run, and adds its totals to the judgement. The state must have each record before it does.
class Meter : public Observer {
 public:
  virtual void finish(Time end, Judgement& judgement) = 0;
};

// Counts what the series do not tell, and works out the metrics from both.
std::unique_ptr<Meter> meter_metrics(const CheckContext& context, const SeriesRecorder& series);
// Finds the pods that never get a node. No check blames a controller for one that no group could take.
std::unique_ptr<Meter> meter_unserved_pods(const CheckContext& context);

}  // namespace scalerace
