#pragma once

#include <utility>

#include "models/hpa/decisions.h"
#include "models/hpa/history.h"
#include "models/hpa/settings.h"
#include "models/objects/questions.h"

namespace scalerace::hpa {

// A replica count between the recommendation and the write, with the last rule that changed it.
struct Desired {
  int replicas = 0;
  HpaRule rule = HpaRule::kMetrics;

  void set(int value, HpaRule why) {
    if (std::exchange(replicas, value) != value) rule = why;
  }
};

// Stabilises and limits one HPA's recommendations, using the history that it keeps of them.
class Normalizer {
 public:
  Normalizer(WorkloadId workload, const Flags& flags, const Release& release, Policy& policy)
      : workload_(workload), flags_(flags), release_(release), policy_(policy) {}

  // A new HPA remembers the count that it found, so it cannot scale down until its window has passed.
  void begin_sync(Time now, int current);
  // `last_scale` is in the HPA's status, which outlives the controller.
  Desired normalize(const HpaSpec& spec, Time now, int current, Desired recommendation, Time last_scale);
  void scaled(const HpaSpec& spec, Time now, int change);

 private:
  Desired with_forbidden_windows(const HpaSpec& spec, int current, Desired desired,
                                 Duration since_scale) const;
  Desired without_behavior(const HpaSpec& spec, Time now, int current, Desired desired);
  Desired with_behavior(const HpaSpec& spec, Time now, int current, Desired desired);
  int policy_limit(const ScalingRules& rules, bool up, Time now, int current) const;
  void raise_to_minimum(const HpaSpec& spec, int current, Desired& desired) const;

  WorkloadId workload_;
  const Flags& flags_;
  const Release& release_;
  Policy& policy_;
  Recommendations recommendations_;
  ScaleEvents ups_;
  ScaleEvents downs_;
};

}  // namespace scalerace::hpa
