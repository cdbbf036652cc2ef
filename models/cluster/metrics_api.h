#pragma once

#include <optional>
#include <vector>

#include "models/cluster/cluster.h"
#include "models/objects/hpa_spec.h"

namespace scalerace::cluster {

// One metric of one workload. Its pods are identical, so two values cover all of them.
struct Sample {
  int64_t ready = 0;    // each Ready pod's use, or the value of an External or Object metric; in thousandths
  int64_t unready = 0;  // the use of each running pod that is not Ready
  int reporting = 0;    // Ready pods that exist
  int without_metrics = 0;  // the oldest pods, which report nothing
};

// The load, as the metrics APIs report it.
class MetricsApi {
 public:
  MetricsApi(Environment& environment, const cluster::Pods& pods);

  void inject(const action::MetricsOutage& what, FaultHandle fault);
  void inject(const action::MetricsMissing& what, FaultHandle fault);

  // Empty if the API fails, or has no such metric.
  std::optional<Sample> read(WorkloadId workload, const MetricSpec& metric) {
    return read(workload, metric, pods_.counts(workload).ready);
  }
  std::optional<Sample> read(WorkloadId workload, const MetricSpec& metric, int ready_pods);
  // The record of the load's last change.
  RecordId cause(WorkloadId workload) const { return states_[workload.index()].cause; }

 private:
  struct State {
    RecordId cause;
    std::vector<std::pair<std::optional<MetricsSource>, FaultHandle>> outages;
    std::vector<std::pair<int, FaultHandle>> missing_metrics;
  };

  void follow_load(WorkloadId workload);
  Sample per_pod(WorkloadId workload, int64_t total, int ready_pods);

  Environment& environment_;
  const cluster::Pods& pods_;
  std::vector<State> states_;
};

}  // namespace scalerace::cluster
