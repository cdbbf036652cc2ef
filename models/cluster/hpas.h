#pragma once

#include <memory>
#include <optional>

#include "models/api/store.h"
#include "models/objects/hpa_spec.h"

namespace scalerace::cluster {

// A workload has at most one, so it has the id of its scale target.
struct HorizontalPodAutoscaler {
  struct Status {
    Time last_scale_time = kLongAgo;
  };

  WorkloadId id;
  uint32_t version = 0;
  std::shared_ptr<const HpaSpec> spec;  // shared, so that a sync can keep the spec that it began with
  Status status{};
};

// The cluster's HorizontalPodAutoscaler objects.
class Hpas : public api::Store<HorizontalPodAutoscaler> {
 public:
  // Creates those of time 0.
  explicit Hpas(const Catalog& catalog);

  // Creates the workload's HPA or replaces its spec. An empty `spec` deletes it, along with its status.
  void apply(WorkloadId workload, const std::optional<HpaSpec>& spec, const Origin& origin);
};

}  // namespace scalerace::cluster
