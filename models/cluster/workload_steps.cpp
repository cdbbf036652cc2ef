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
void Workloads::step_stateful_set(WorkloadId workload) {
  if (scale_stateful_set(workload) && of(workload).rollout.valid()) update_stateful_set(workload);
}

// Its processReplica and processCondemned. Returns whether the pass goes on.
// Without `Parallel` it takes one pod at a time, and only while those below are Ready.
bool Workloads::scale_stateful_set(WorkloadId workload) {
  const State& state = of(workload);
  const Ordinals& ordinals = *state.ordinals;
  const bool in_order = !environment_.catalog.spec(workload).parallel_pods;
  std::vector<int> missing;
  for (int next = ordinals.first_vacant(); next < state.replicas; next = ordinals.first_vacant(next + 1)) {
    if (!in_order || next < ordinals.first_unhealthy()) missing.push_back(next);
    if (in_order) break;
  }
  create_ordinals(workload, missing);
  if (in_order && ordinals.first_unhealthy() < state.replicas) return false;
  std::vector<PodId> condemned;
  for (auto pod = ordinals.pods().rbegin(); pod != ordinals.pods().rend() && pod->first >= state.replicas;
       ++pod) {
    const bool is_healthy = ordinals.first_unhealthy(pod->first) != pod->first;
    if (!in_order || is_healthy || pod->first == ordinals.first_unhealthy()) condemned.push_back(pod->second);
    if (in_order) break;
  }
  const bool had_surplus = ordinals.pods().lower_bound(state.replicas) != ordinals.pods().end();
  for (const PodId pod : condemned) pods_.remove(pod, PodEnding::kScaledDown, {.causes = {state.cause}});
  return !in_order || !had_surplus;
}

// It replaces the highest outdated pod, once those above it are Ready.
void Workloads::update_stateful_set(WorkloadId workload) {
  State& state = of(workload);
  const Ordinals& ordinals = *state.ordinals;
  const auto pod_at = [&](int ordinal) { return pods_.find(ordinals.pods().at(ordinal)); };
  int next = std::min(state.updated_from, state.replicas) - 1;
  while (next >= 0 && pod_at(next)->revision == state.sets.back().revision) --next;
  if (next >= 0 && ordinals.first_unhealthy(next + 1) >= state.replicas)
    pods_.remove(pod_at(next)->id, PodEnding::kRollout);
  // A pod above the count may be outdated, and stay if the count rises again.
  if (ordinals.pods().lower_bound(state.replicas) == ordinals.pods().end()) state.updated_from = next + 1;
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

void Workloads::create_ordinals(WorkloadId workload, const std::vector<int>& ordinals, Duration age) {
  std::vector<PodId> created;
  created.reserve(ordinals.size());
  for (const int ordinal : ordinals)
    created.push_back(
        pods_.create(workload, of(workload).sets.back().revision, environment_.now() - age, ordinal));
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
