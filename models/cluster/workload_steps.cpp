#include <algorithm>

#include "models/cluster/workloads.h"

// One pass of each kind of workload controller.
namespace scalerace::cluster {

void Workloads::reconcile(WorkloadId workload) {
  switch (environment_.catalog.spec(workload).kind) {
    case WorkloadKind::kStatefulSet: step_stateful_set(workload); break;
    case WorkloadKind::kDaemonSet: step_daemon_set(workload); break;
    default: step_deployment(workload);
  }
  if (of(workload).rollout.valid()) end_rollout_if_done(workload);
}

// DeploymentController.syncDeployment.
void Workloads::step_deployment(WorkloadId workload) {
  State& state = of(workload);
  const RollingLimits limits = rolling_limits(state.replicas, state.max_surge, state.max_unavailable);
  std::vector<RollingSet> sets;
  sets.reserve(state.sets.size());
  for (const ReplicaSet& set : state.sets) {
    sets.push_back({set.size, state.rollout.valid() ? available(workload, set) : 0, set.sized_for});
  }
  bool changed = std::exchange(state.sized_replicas, state.replicas) != state.replicas;
  if (changed) {
    rescale(sets, limits);
  } else {
    changed = grow_newest(sets, limits, total_size(sets)) || shrink_old(sets, limits);
  }
  for (size_t index = 0; index < sets.size(); ++index) {
    state.sets[index].size = sets[index].size;
    state.sets[index].sized_for = limits.replicas + limits.surge;
  }
  fill_sets(workload);
  if (changed && state.rollout.valid()) wake(workload);
}

// ReplicaSetController.manageReplicas. It replaces a terminating pod at once.
void Workloads::fill_sets(WorkloadId workload) {
  State& state = of(workload);
  for (const ReplicaSet& set : state.sets) {
    const int surplus = set.pods.size() - set.size;
    if (surplus < 0) create_pods(workload, set.revision, -surplus);
    if (surplus <= 0) continue;
    const PodEnding why = &set == &state.sets.back() ? PodEnding::kScaledDown : PodEnding::kRollout;
    for (const PodId pod :
         set.pods.first_to_go(surplus, workload, table_.spread(), environment_.now(), state.random)) {
      pods_.remove(pod, why, {.causes = {state.cause}});
    }
  }
}

// defaultStatefulSetControl.updateStatefulSet.
// One pod at a time, and only while every other is Ready. With `Parallel` that holds only for a rollout.
void Workloads::step_stateful_set(WorkloadId workload) {
  const State& state = of(workload);
  const PodCounts& counts = pods_.counts(workload);
  const int existing = scale(workload).status_replicas;
  const bool parallel = environment_.catalog.spec(workload).parallel_pods;
  // A terminating pod still holds its name, so its replacement must wait.
  if (const int missing = state.replicas - existing - counts.terminating; parallel && missing > 0)
    return create_pods(workload, state.sets.back().revision, missing);
  const auto has_pods = [](const ReplicaSet& set) { return !set.pods.empty(); };
  for (int left = existing; left > state.replicas && (parallel || counts.terminating == 0); --left) {
    const auto newest = std::find_if(state.sets.rbegin(), state.sets.rend(), has_pods);
    pods_.remove(newest->pods.newest(), PodEnding::kScaledDown, {.causes = {state.cause}});
    if (!parallel) return;
  }
  if (counts.terminating > 0 || existing > state.replicas) return;
  if (counts.ready < existing) return;
  if (existing < state.replicas) return create_pods(workload, state.sets.back().revision, 1);
  const auto old = std::find_if(state.sets.begin(), state.sets.end() - 1, has_pods);
  if (old != state.sets.end() - 1) pods_.remove(old->pods.newest(), PodEnding::kRollout);
}

// DaemonSetsController.rollingUpdate.
// It has work only during a rollout, since nodes get their DaemonSet pods as they turn Ready.
void Workloads::step_daemon_set(WorkloadId workload) {
  const State& state = of(workload);
  const int may_be_down = std::max(1, state.max_unavailable.rounded_up(state.replicas));
  for (size_t index = 0; index + 1 < state.sets.size(); ++index) {
    const Replicas& old = state.sets[index].pods;
    while (!old.empty() && state.replicas - pods_.counts(workload).ready < may_be_down) {
      const Pod pod = *pods_.find(old.newest());
      const Slot slot = table_.slot_of(pod.node);
      const bool replaced = table_[slot].present;
      pods_.remove_at_once(pod.id, replaced ? PodEnding::kRollout : PodEnding::kNodeLost);
      if (replaced) create_daemon(workload, slot);
    }
  }
}

void Workloads::end_rollout_if_done(WorkloadId workload) {
  State& state = of(workload);
  const bool by_size = environment_.catalog.spec(workload).kind == WorkloadKind::kDeployment;
  const int newest = state.sets.back().revision;
  std::erase_if(state.sets, [&](const ReplicaSet& set) {
    return set.revision != newest && set.pods.empty() && (!by_size || set.size == 0);
  });
  const int ready = state.sets.back().pods.ready();
  const int usable = available(workload, state.sets.back());
  if (state.sets.size() == 1 && usable >= state.replicas) {
    environment_.trace.emit(actors::kCluster, record::RolloutEnded{.workload = workload},
                            {std::exchange(state.rollout, {})});
  } else if (usable < ready) {
    // No event marks the end of a pod's minReadySeconds.
    if (!std::exchange(state.polling, true)) {
      environment_.queue.after(1s, [this, workload] {
        of(workload).polling = false;
        wake(workload);
      });
    }
  }
}

void Workloads::create_pods(WorkloadId workload, int revision, int count, Duration age) {
  std::vector<PodId> created;
  created.reserve(static_cast<size_t>(count));
  for (int made = 0; made < count; ++made)
    created.push_back(pods_.create(workload, revision, environment_.now() - age));
  scheduler_.enqueue(workload, std::move(created));
}

void Workloads::create_daemon(WorkloadId workload, Slot slot) {
  pods_.bind(pods_.create(workload, of(workload).sets.back().revision, environment_.now()), slot);
}

int Workloads::available(WorkloadId workload, const ReplicaSet& set) const {
  const std::chrono::seconds min_ready(environment_.catalog.spec(workload).min_ready_seconds);
  return min_ready == 0s ? set.pods.ready() : set.pods.ready_by(environment_.now() - min_ready);
}

}  // namespace scalerace::cluster
