#pragma once

#include <optional>

#include "models/common/explain/query.h"
#include "models/hpa/decisions.h"

namespace scalerace::hpa {

// A sync during a rolling update, whose surge pods changed what it recommended.
struct Surge {
  Record sync;
  Record rollout;
  int pods = 0;      // that the HPA went by
  int replicas = 0;  // that the workload asked for
  int without = 0;   // what the metrics would have recommended without the rollout
};

// To be called as the sync is recorded, since it reads the query's state.
std::optional<Surge> surge_in(const explain::Query& query, const Record& sync);

// The reason, with the change that rolls the workload without surge pods.
explain::Reason explain_surge(const explain::Query& query, const Surge& surge);

}  // namespace scalerace::hpa
