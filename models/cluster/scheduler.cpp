#include "models/cluster/scheduler.h"

#include <algorithm>

#include "models/cluster/filters.h"

namespace scalerace::cluster {
namespace {

constexpr Duration kCycle = 10ms;
constexpr Duration kLongestBackoff = 10s;
constexpr Duration kUnschedulableRetry = 5min;

// Upstream: calculateBackoffDuration.
Duration backoff_after(int attempts) {
  return std::min<Duration>(1s * (1 << std::clamp(attempts - 1, 0, 4)), kLongestBackoff);
}

}  // namespace

Scheduler::Scheduler(Environment& environment, const Settings& settings, ClusterSnapshot& snapshot,
                     Pods& pods)
    : environment_(environment),
      snapshot_(snapshot),
      pods_(pods),
      scorer_(environment.catalog, snapshot, settings.profile, environment.random.stream("scheduler"),
              environment.skip_nothing),
      preemptor_(environment.catalog, snapshot, environment.skip_nothing) {
  const std::vector<WorkloadSpec>& workloads = environment.catalog.workloads();
  if (!workloads.empty())
    lowest_priority_ = std::ranges::min_element(workloads, {}, &WorkloadSpec::priority)->priority;
  pods.listen([this](const Pod* before, const Pod* after) {
    if (after == nullptr && before->node.valid()) cluster_changed();
  });
}

Slot Scheduler::pick(const PodInfo& pod) {
  if (needs_pod_filters(snapshot_, pod)) pods_.provisioner().provision_immediate(pod);
  return scorer_.pick(pod);
}

void Scheduler::enqueue(WorkloadId workload, std::vector<PodId> pods) {
  if (pods.empty()) return;
  const Time due = environment_.now() + kCycle;
  if (environment_.catalog.rules().of(workload).by_ordinal) {
    for (const PodId pod : pods) batches_.push_back({.workload = workload, .pods = {pod}, .due = due});
  } else {
    batches_.push_back({.workload = workload, .pods = std::move(pods), .due = due});
  }
  wake_at(due);
}

// Upstream: PriorityQueue.MoveAllToActiveOrBackoffQueue.
void Scheduler::cluster_changed() {
  if (!nominated_.empty()) wake_at(environment_.now() + kCycle);
  if (std::exchange(all_requeued_, true)) return;
  for (Batch& batch : batches_) {
    requeue(batch);
    wake_at(batch.due);
  }
}

void Scheduler::requeue(Batch& batch) const {
  batch.due =
      std::min(batch.due, std::max(environment_.now() + kCycle, batch.tried + backoff_after(batch.attempts)));
}

void Scheduler::wake_at(Time time) {
  if (time >= next_run_) return;
  next_run_ = time;
  environment_.queue.at(time, [this, time] { run(time); });
}

void Scheduler::run(Time planned) {
  if (planned != next_run_) return;
  next_run_ = kNever;
  bind_nominated();
  // A failed attempt renews the time of entry, so those that are due leave the queue and join at its tail.
  const auto due =
      std::ranges::stable_partition(batches_, [&](const Batch& batch) { return batch.due > planned; });
  std::vector<Batch> tried(std::make_move_iterator(due.begin()), std::make_move_iterator(due.end()));
  batches_.erase(due.begin(), due.end());
  std::ranges::stable_sort(tried, std::greater{}, [&](const Batch& batch) {
    return environment_.catalog.spec(batch.workload).priority;
  });
  for (Batch& batch : tried) {
    attempt(batch);
    if (batch.pods.empty()) continue;
    batches_.push_back(std::move(batch));
    all_requeued_ = false;
  }
  // Upstream: the queueing hints of InterPodAffinity and PodTopologySpread, for a pod that was bound.
  for (Batch& batch : batches_) {
    if (batch.arrivals != snapshot_.spread().arrivals(batch.workload)) requeue(batch);
  }
  if (!batches_.empty()) wake_at(std::ranges::min_element(batches_, {}, &Batch::due)->due);
}

void Scheduler::attempt(Batch& batch) {
  const auto first_left = std::ranges::find_if(batch.pods, [&](PodId pod) {
    return pods_.find(pod) != nullptr && !place(PodInfo::of(*pods_.find(pod)));
  });
  batch.pods.erase(batch.pods.begin(), first_left);
  if (batch.attempts++ == 0) {
    for (const PodId pod : batch.pods) {
      if (pods_.find(pod) != nullptr) pods_.mark_unschedulable(pod);
    }
  }
  batch.tried = environment_.now();
  batch.arrivals = snapshot_.spread().arrivals(batch.workload);
  batch.due = batch.tried + kUnschedulableRetry;
}

// Upstream: Scheduler.ScheduleOne.
bool Scheduler::place(const PodInfo& pod) {
  const Catalog& catalog = environment_.catalog;
  const Slot slot = pick(pod);
  if (slot != kNoSlot || catalog.groups().empty()) {
    ensure(slot == kNoSlot || fits(snapshot_, pod, slot), "a pod is bound only where it passes every filter");
    pods_.bind(pod.pod, slot);
    return true;
  }
  const WorkloadSpec& spec = catalog.spec(pod.workload);
  if (spec.priority <= lowest_priority_ || spec.never_preempts) return false;
  const Preemption preemption = preemptor_.plan(pod);
  if (preemption.slot == kNoSlot) return false;
  for (const PodId victim : preemption.victims) {
    ensure(catalog.priority(pods_.find(victim)->workload) < spec.priority,
           "a pod preempts only lower priorities");
    pods_.remove(victim, PodEnding::kPreempted);
  }
  pods_.nominate(pod.pod, preemption.slot);
  nominated_.push_back(pod.pod);
  return true;
}

void Scheduler::bind_nominated() {
  std::erase_if(nominated_,
                [this](PodId id) { return pods_.find(id) == nullptr || settle_nomination(*pods_.find(id)); });
}

// A nominated pod already holds its room, so its node is overcommitted until the victims are gone.
// Returns false while it waits for them.
bool Scheduler::settle_nomination(const Pod& pod) {
  const Slot slot = snapshot_.slot_of(pod.node);
  ensure(slot != kNoSlot, "a nominated pod holds room on its node");
  if (passes_node_filters(snapshot_, PodInfo::of(pod), slot)) {
    if (std::ranges::min(snapshot_.free(slot).amount) < 0) return false;
    if (passes_own_rules(pod, slot)) {
      pods_.bind(pod.id, slot);
      return true;
    }
    if (std::ranges::any_of(snapshot_[slot].pods, &PodInfo::terminating)) return false;
  }
  enqueue(pod.workload, {pod.id});
  pods_.withdraw_nomination(pod.id);
  return true;
}

bool Scheduler::passes_own_rules(const Pod& pod, Slot slot) {
  PodInfo nominated = PodInfo::of(pod);
  nominated.nominated = true;
  snapshot_.try_counting_pod(slot, nominated, -1);
  const bool passes = passes_pod_filters(snapshot_, nominated, slot);
  snapshot_.revert_to(0);
  return passes;
}

}  // namespace scalerace::cluster
