#include "models/hpa/pod_groups.h"

#include <algorithm>

namespace scalerace::hpa {

PodCache::PodCache(api::Program& program, api::Store<Pod>& pods, const Flags& flags, const Release& release)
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

void PodCache::count(const Pod* pod, int sign) {
  if (pod == nullptr) return;
  Sums& sums = sums_[pod->workload.index()];
  sums.all += sign;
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

// groupPods.
PodGroups PodCache::group(WorkloadId workload, bool cpu, const Sample& sample) {
  Sums& sums = sums_[workload.index()];
  PodGroups groups{sums.ready, sums.never_ready + sums.lost_readiness.size()};
  // The pods without metrics are the oldest, so Ready ones come first. A pod that exists only in the cache
  // has no metrics either.
  const int missing_ready =
      std::min(sums.ready, sample.without_metrics + std::max(0, sums.ready - sample.reporting));
  const int missing_unready = std::clamp(sample.without_metrics - sums.ready, 0, groups.counted_unready);
  groups.missing = missing_ready + missing_unready;
  groups.counted_ready -= missing_ready;
  groups.counted_unready -= missing_unready;
  (release_.pending_pods_lack_metrics ? groups.missing : groups.unready) += sums.pending;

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
  ensure(std::min({groups.counted_ready, groups.counted_unready, groups.unready, groups.missing}) >= 0,
         "no group of an HPA's pods has a negative size");
  return groups;
}

}  // namespace scalerace::hpa
