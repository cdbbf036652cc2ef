#pragma once

#include <optional>
#include <vector>

#include "models/api/informer.h"
#include "models/cluster/metrics_api.h"
#include "models/hpa/settings.h"
#include "models/objects/id_set.h"

namespace scalerace::hpa {

using cluster::Sample;

// A workload's pods, as one metric sees them.
struct PodGroups {
  int counted_ready = 0;
  int counted_unready = 0;  // running but not Ready, and still counted
  int unready = 0;
  int missing = 0;

  int counted() const { return counted_ready + counted_unready; }
};

// The HPA's cache of pods, as sums for each workload. Only the few pods whose age matters are visited.
class PodCache {
 public:
  PodCache(api::Program& program, api::Store<Pod>& pods, const Flags& flags, const Release& release);

  PodGroups group(WorkloadId workload, bool cpu, const Sample& sample);
  // getReadyPodsCount. It includes terminating pods, and fails if there is no pod at all.
  std::optional<int> ready_count(WorkloadId workload) const {
    const Sums& sums = sums_[workload.index()];
    return sums.all > 0 ? std::optional(sums.ready + sums.terminating_ready) : std::nullopt;
  }

 private:
  struct Sums {
    int all = 0;
    int pending = 0;
    int ready = 0;
    int terminating = 0;
    int terminating_ready = 0;
    int never_ready = 0;
    IdSet<PodId> lost_readiness;
    IdSet<PodId> newly_ready;  // their sample may include time before they were Ready
  };

  void count(const Pod* pod, int sign);
  bool initializing(const Pod& pod) const {
    return program_.now() < pod.started + flags_.cpu_initialization_period;
  }

  api::Program& program_;
  const Flags& flags_;
  const Release& release_;
  api::Informer<Pod> pods_;
  std::vector<Sums> sums_;
};

}  // namespace scalerace::hpa
