#include "models/autoscaler/actuator.h"

#include <algorithm>

#include "models/autoscaler/taints.h"
#include "models/cluster/requests.h"
#include "sim/sync.h"

namespace scalerace::autoscaler {
namespace {

constexpr size_t kTaintWorkers = 5;
constexpr Duration kEvictionRetry = 10s;
constexpr Duration kPodPoll = 5s;
constexpr Duration kPodHeadroom = 30s;

}  // namespace

// Upstream: Actuator.StartDeletion.
Task<Actuator::Started> Actuator::start(Loop loop, std::vector<Deletion> deletions) {
  return context_.release.actuator ? start_together(loop, std::move(deletions))
                                   : start_one_by_one(loop, std::move(deletions));
}

// The empty nodes are one batch, and those to drain another.
Task<Actuator::Started> Actuator::start_together(Loop loop, std::vector<Deletion> deletions) {
  Started started;
  while (!deletions.empty()) {
    const bool drains = deletions.front().drains();
    const auto end = std::ranges::find(deletions, !drains, &Deletion::drains);
    const std::vector<Deletion> batch(deletions.begin(), end);
    deletions.erase(deletions.begin(), end);
    const bool tainted = co_await taint_all(batch);
    started.failed = !tainted;
    if (!tainted) break;
    for (const Deletion& deletion : batch) launch(deletion, loop.record, true);
    started.nodes += static_cast<int>(batch.size());
    started.drains = drains;
  }
  co_return started;
}

// Upstream: Actuator.taintNodesSync.
// If one taint fails, the batch's others are taken off again.
Task<bool> Actuator::taint_all(std::vector<Deletion> batch) {
  Tainting tainting{std::move(batch)};
  const size_t count =
      context_.release.taints_in_parallel ? std::min(kTaintWorkers, tainting.batch.size()) : 1;
  std::vector<Task<bool>> workers;
  workers.reserve(count);
  while (workers.size() < count) workers.push_back(taint_next(&tainting));
  const bool ok = co_await when_all(&context_.program.process, std::move(workers));
  if (ok) co_return true;
  for (const MachineId node : tainting.tainted) co_await edit_taints(&context_, node, TaintEdit::kRemoveHard);
  co_return false;
}

// Parallel workers try every node. The single one of earlier releases stops at a failure.
Task<bool> Actuator::taint_next(Tainting* tainting) {
  bool all_ok = true;
  while (tainting->next < tainting->batch.size() && (all_ok || context_.release.taints_in_parallel)) {
    const Deletion deletion = tainting->batch[tainting->next++];
    const bool ok = co_await edit_taints(&context_, deletion.node, TaintEdit::kAddHard, deletion.cause);
    if (ok) tainting->tainted.push_back(deletion.node);
    all_ok = all_ok && ok;
  }
  co_return all_ok;
}

// Each empty node's deletion starts as soon as it is tainted. A drain does its own tainting.
Task<Actuator::Started> Actuator::start_one_by_one(Loop loop, std::vector<Deletion> deletions) {
  Started started;
  for (const Deletion& deletion : deletions) {
    if (!deletion.drains()) {
      const bool ok = co_await edit_taints(&context_, deletion.node, TaintEdit::kAddHard, deletion.cause);
      started.failed = !ok;
      if (!ok) break;
    }
    launch(deletion, loop.record, !deletion.drains());
    ++started.nodes;
    started.drains = deletion.drains();
  }
  co_return started;
}

void Actuator::launch(Deletion deletion, RecordId loop, bool tainted) {
  const record::ScaleDownStarted started{deletion.group, deletion.node, loop, deletion.pods};
  deletion.cause = context_.program.emit(started, {deletion.cause});
  tracker_.start(deletion);
  context_.program.process.spawn(remove(deletion, loop, tainted));
}

// Upstream: GroupDeletionScheduler.ScheduleDeletion and NodeDeletionBatcher.AddNodes.
Task<> Actuator::remove(Deletion deletion, RecordId loop, bool tainted) {
  Process& process = context_.program.process;
  if (!tainted) tainted = co_await edit_taints(&context_, deletion.node, TaintEdit::kAddHard, deletion.cause);
  Outcome outcome = Outcome::kApiError;
  if (tainted) outcome = co_await empty(deletion);
  if (outcome != Outcome::kOk) {
    co_await finish(deletion, outcome);
    co_return;
  }
  // The first of a group waits for others to join it. By default it does not wait, and goes alone.
  std::vector<Deletion>& gathered = gathering_[deletion.group];
  gathered.push_back(deletion);
  if (gathered.size() > 1) co_return;
  co_await process.sleep(context_.flags.deletion_batcher_interval);
  const std::vector<Deletion> batch = std::exchange(gathered, {});
  co_await delete_batch(batch, loop);
}

// Upstream: Actuator.deleteNodesAsync and Evictor.DrainNode.
Task<Outcome> Actuator::empty(Deletion deletion) {
  co_await context_.program.process.sleep(context_.flags.delete_delay_after_taint);
  if (context_.view.node_cache().find(deletion.node) == nullptr) co_return Outcome::kApiError;

  std::vector<cluster::PodInfo> pods = context_.view.cached_pods_on(deletion.node);
  const Time now = context_.program.now();
  if (!deletion.drains() && rules_.awaits_completion(pods, now)) co_return Outcome::kPodsAppeared;
  rules_.keep_pods_to_move(pods, now);
  if (context_.release.actuator && !pods.empty()) {
    if (!deletion.drains() || rules_.blocking_pod(pods, now)) co_return Outcome::kPodsAppeared;
  }
  if (!deletion.drains()) co_return Outcome::kOk;

  std::vector<Task<bool>> evictions;
  evictions.reserve(pods.size());
  for (const cluster::PodInfo& pod : pods) evictions.push_back(evict(pod, deletion.cause));
  bool emptied = co_await when_all(&context_.program.process, std::move(evictions));
  if (emptied) emptied = co_await wait_until_gone(deletion.node, pods);
  co_return emptied ? Outcome::kOk : Outcome::kEvictionFailed;
}

// Upstream: Evictor.evictPod.
Task<bool> Actuator::evict(cluster::PodInfo pod, RecordId cause) {
  Process& process = context_.program.process;
  const Origin origin{kActor, {cause}};
  const std::chrono::seconds grace(context_.flags.max_graceful_termination_seconds);
  const Time deadline = process.now() + context_.flags.max_pod_eviction_time;
  for (bool first = true; first || process.now() < deadline; first = false) {
    const api::Response response =
        co_await cluster::evict_pod(context_.client, context_.cluster, pod, origin, grace);
    if (response.ok() || response.status == Status::kNotFound) co_return true;
    co_await process.sleep(kEvictionRetry);
  }
  co_return false;
}

// Upstream: Evictor.waitPodsToDisappear.
// Each round starts again from the first pod, and stops at one that is still there.
Task<bool> Actuator::wait_until_gone(MachineId node, std::vector<cluster::PodInfo> pods) {
  Process& process = context_.program.process;
  const Time deadline =
      process.now() + std::chrono::seconds(context_.flags.max_graceful_termination_seconds) + kPodHeadroom;
  while (process.now() < deadline) {
    size_t gone = 0;
    for (; gone < pods.size(); ++gone) {
      const api::Response response =
          co_await cluster::look_for_name_on(context_.client, context_.cluster, pods[gone], node);
      if (response.status != Status::kNotFound) break;
    }
    if (gone == pods.size()) co_return true;
    co_await process.sleep(kPodPoll);
  }
  co_return false;
}

// Upstream: deleteNodesFromCloudProvider.
Task<> Actuator::delete_batch(std::vector<Deletion> batch, RecordId loop) {
  RemovalRequest request{batch.front().group, SizeReason::kUnneeded, loop};
  for (const Deletion& deletion : batch)
    request.instances.push_back({.machine = deletion.node, .cause = deletion.cause});
  const Outcome outcome = co_await request_removal(&context_, request);
  cooldowns_.provider_answered(request.group, outcome, context_.program.now());
  for (const Deletion& deletion : batch) co_await finish(deletion, outcome);
}

// Upstream: RegisterAndRecordSuccessfulScaleDownEvent and CleanUpAndRecordFailedScaleDownEvent.
// After a success the taint stays. After a failure the node can qualify again in the next loop.
Task<> Actuator::finish(Deletion deletion, Outcome outcome) {
  const record::ScaleDownEnded ended{deletion.group, deletion.node, outcome};
  const RecordId record = context_.program.emit(ended, {deletion.cause});
  if (outcome != Outcome::kOk) co_await edit_taints(&context_, deletion.node, TaintEdit::kRemoveHard, record);
  tracker_.end(deletion.node);
}

}  // namespace scalerace::autoscaler
