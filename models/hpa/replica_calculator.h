#pragma once

#include <optional>

#include "models/hpa/pod_groups.h"

namespace scalerace::hpa {

struct Proposal {
  int replicas = 0;
  double ratio = 0;
  bool tolerated = false;
  PodGroups pods;
  bool by_policy = false;  // which changed the count
};

struct Tolerances {
  double scale_down = 0;
  double scale_up = 0;
};

Tolerances tolerances_for(const HpaSpec& spec, const Flags& flags, const Release& release);

// Turns one metric into a replica count. It rounds where the real ReplicaCalculator does.
class ReplicaCalculator {
 public:
  ReplicaCalculator(Tolerances tolerances, const Release& release)
      : tolerances_(tolerances), release_(release) {}

  // For Resource and Pods metrics; `request` is each pod's, in thousandths. Empty if the metric fails.
  std::optional<Proposal> from_pods(const MetricSpec& metric, const Sample& sample, const PodGroups& pods,
                                    int64_t request, int current) const;
  // For External and Object metrics.
  std::optional<Proposal> from_value(const MetricSpec& metric, int64_t value, int current,
                                     int status_replicas, std::optional<int> ready_pods) const;

 private:
  bool tolerated(double ratio) const;

  Tolerances tolerances_;
  const Release& release_;
};

}  // namespace scalerace::hpa
