#include "models/hpa/pod_groups.h"

#include <algorithm>

namespace scalerace::hpa {

PodCensus::PodCensus(api::Program& program, api::Store<Pod>& pods, const Flags& flags, const Release& release)
    : program_(program),
      flags_(flags),
      release_(release),
      pods_(program, pods),
      sums_(program.environment().catalog.workloads().size()) {
  pods_.for_each([this](const Pod& pod) { count(&pod, +1); });
  pods_.on_change([this](const Pod* before, const Pod* after) {
    count(before, -1);
    count(after, +1);
  });
}

void PodCensus::count(const Pod* pod, int sign) {
  if (pod == nullptr) return;
  Sums& sums = sums_[pod->workload.index()];
  if (pod->terminating()) {
    (pod->ready ? sums.terminating_ready : sums.terminating) += sign;
  } else if (!pod->running) {
    sums.pending += sign;
  } else if (pod->ready) {
    sums.ready += sign;
    const Duration window = program_.environment().catalog.spec(pod->workload).load.metrics_window;
    if (window > 0s) sums.newly_ready.set(pod->id, sign > 0 && program_.now() < pod->ready_changed + window);
  } else if (pod->ready_changed < pod->started + flags_.initial_readiness_delay) {
    sums.never_ready += sign;
  } else {
    sums.lost_readiness.set(pod->id, sign > 0);
  }
}

PodGroups PodCensus::group(WorkloadId workload, bool cpu, const Sample& sample) {
  Sums& sums = sums_[workload.index()];
  PodGroups groups{sums.ready, sums.never_ready + sums.lost_readiness.size(), sums.pending};
  // Silent pods are the oldest, and so the Ready ones first. A pod that only the cache still has is silent
  // too.
  const int silent_ready = std::min(sums.ready, sample.silent + std::max(0, sums.ready - sample.reporting));
  const int silent_unready = std::clamp(sample.silent - sums.ready, 0, groups.counted_unready);
  groups.missing = silent_ready + silent_unready;
  groups.counted_ready -= silent_ready;
  groups.counted_unready -= silent_unready;

  int young_ready = 0;
  int young_unready = 0;
  if (release_.counts_terminating_pods) {
    groups.missing += sums.terminating_ready;
    groups.unready += sums.terminating;
    young_unready = groups.counted_unready;
  } else if (cpu) {
    const Duration window = program_.environment().catalog.spec(workload).load.metrics_window;
    for (const PodId id : IdSet(sums.newly_ready)) {
      const Pod& pod = pods_.at(id);
      if (initializing(pod) && program_.now() < pod.ready_changed + window) {
        ++young_ready;
      } else {
        sums.newly_ready.erase(id);
      }
    }
    young_unready =
        sums.never_ready + static_cast<int>(std::ranges::count_if(
                               sums.lost_readiness, [&](PodId id) { return initializing(pods_.at(id)); }));
  }
  young_ready = std::min(young_ready, groups.counted_ready);
  young_unready = std::min(young_unready, groups.counted_unready);
  groups.counted_ready -= young_ready;
  groups.counted_unready -= young_unready;
  groups.unready += young_ready + young_unready;
  return groups;
}

}  // namespace scalerace::hpa
