#include "models/cluster/pods.h"

#include <algorithm>
#include <optional>

namespace scalerace::cluster {
namespace {

std::optional<PodChange> change_between(const Pod* before, const Pod* after) {
  if (before == nullptr) return after->bound ? PodChange::kSettled : PodChange::kCreated;
  if (after == nullptr) return PodChange::kGone;
  if (before->ending != after->ending) return PodChange::kTerminating;
  if (before->bound != after->bound) return PodChange::kBound;
  if (before->ready != after->ready) return after->ready ? PodChange::kReady : PodChange::kNotReady;
  if (before->running != after->running) return PodChange::kRunning;
  if (before->unschedulable != after->unschedulable) return PodChange::kUnschedulable;
  return std::nullopt;
}

}  // namespace

Pods::Pods(Environment& environment, ClusterSnapshot& snapshot)
    : environment_(environment), snapshot_(snapshot), counts_(environment.catalog.workloads().size()) {
  for (const WorkloadSpec& spec : environment.catalog.workloads()) {
    const Random random = environment.random.stream("pods").stream(spec.stream_name());
    streams_.push_back({random.stream("start"), random.stream("stop")});
  }
  store_.set_hook(
      [this](const Pod* before, Pod* after, const Origin& origin) { on_commit(before, after, origin); });
}

PodId Pods::create(WorkloadId workload, int revision, Time created, int ordinal) {
  const Pod pod{.id = {next_.value++},
                .workload = workload,
                .revision = revision,
                .ordinal = ordinal,
                .created = created};
  return store_.create(pod, {}).id;
}

PodId Pods::settle(WorkloadId workload, Slot slot, int ordinal) {
  Pod pod{.id = {next_.value++}, .workload = workload, .ordinal = ordinal};
  pod.created = pod.started = pod.ready_changed = kLongAgo;
  pod.bound = pod.running = pod.ready = true;
  place(pod, slot, false);
  return store_.create(pod, {}).id;
}

void Pods::mark_unschedulable(PodId pod) {
  store_.change(pod, {}, [](Pod& changed) { changed.unschedulable = true; });
}

void Pods::nominate(PodId pod, Slot slot) {
  store_.change(pod, {}, [&](Pod& changed) { place(changed, slot, true); });
}

void Pods::withdraw_nomination(PodId pod) {
  store_.change(pod, {}, [&](Pod& changed) {
    snapshot_.unbind(changed.node, pod);
    changed.node = {};
    changed.group = {};
  });
}

void Pods::bind(PodId pod, Slot slot) {
  store_.change(pod, {}, [&](Pod& changed) {
    ensure(!changed.bound && !changed.terminating(), "only a pending pod is bound");
    if (changed.node.valid()) {
      snapshot_.set_nominated(changed.node, pod, false);
      provisioner_.provision_on(PodInfo::of(changed), snapshot_.shape(slot));
    } else {
      place(changed, slot, false);
    }
    changed.bound = true;
    changed.unschedulable = false;
  });
  pull_and_start(pod);
}

void Pods::pull_and_start(PodId pod) {
  const Pod* found = store_.find(pod);
  if (found == nullptr || attachments_.delays(*found, [this, pod] { pull_and_start(pod); })) return;
  const WorkloadId workload = found->workload;
  const Delay start_time = environment_.catalog.spec(workload).start_time;
  environment_.queue.after(streams_[workload.index()].start.draw(start_time), [this, pod] { start(pod); });
}

void Pods::place(Pod& pod, Slot slot, bool nominated) {
  if (slot == kNoSlot) return;
  pod.node = snapshot_[slot].node.id;
  pod.group = snapshot_.group(slot);
  PodInfo info = PodInfo::of(pod);
  info.nominated = nominated;
  snapshot_.bind(pod.node, info);
  if (!nominated && snapshot_.spread().has_hard_rules(pod.workload))
    provisioner_.provision_on(info, snapshot_.shape(slot));
}

const Pod* Pods::with_live_kubelet(PodId pod, Step on_return) {
  const Pod* found = store_.find(pod);
  auto* missed = found != nullptr ? silent_.find(found->node) : nullptr;
  if (missed == nullptr) return found;
  missed->emplace_back(pod, on_return);
  return nullptr;
}

void Pods::resume(MachineId node) {
  const auto missed = std::move(silent_.at(node));
  silent_.erase(node);
  for (const auto& [pod, step] : missed) {
    if (store_.find(pod) != nullptr) (this->*step)(pod);
  }
}

void Pods::start(PodId pod) {
  const Pod* found = with_live_kubelet(pod, &Pods::pull_and_start);
  if (found == nullptr || found->terminating()) return;
  const Delay ready_time = environment_.catalog.spec(found->workload).ready_time;
  const Duration wait = streams_[found->workload.index()].start.draw(ready_time);
  // A pod that needs no time to be Ready gets there in one write.
  store_.change(pod, {}, [&](Pod& changed) {
    changed.running = true;
    changed.ready = wait == 0s;
    changed.started = changed.ready_changed = environment_.now();
  });
  if (wait > 0s) environment_.queue.after(wait, [this, pod] { become_ready(pod); });
}

void Pods::become_ready(PodId pod) {
  const Pod* found = with_live_kubelet(pod, &Pods::become_ready);
  if (found == nullptr || found->terminating()) return;
  store_.change(pod, {}, [&](Pod& changed) {
    changed.ready = true;
    changed.ready_changed = environment_.now();
  });
}

void Pods::mark_not_ready(PodId pod) {
  if (!store_.at(pod).ready) return;
  silent_.at(store_.at(pod).node).emplace_back(pod, &Pods::become_ready);
  store_.change(pod, {}, [&](Pod& changed) {
    changed.ready = false;
    changed.ready_changed = environment_.now();
  });
}

void Pods::remove(PodId pod, PodEnding why, const Origin& origin, Duration grace) {
  const Pod* found = store_.find(pod);
  if (found == nullptr || found->terminating()) return;
  store_.change(pod, origin, [&](Pod& changed) {
    changed.ending = why;
    changed.deleted = environment_.now();
  });
  if (!found->bound) return store_.erase(pod, {});
  if (silent_.contains(found->node)) attachments_.hold(*found, origin.causes[0]);
  stop_within(*found, grace);
}

void Pods::stop(PodId pod) { stop_within(store_.at(pod), kNever); }

void Pods::stop_within(const Pod& pod, Duration grace) {
  const Delay stop_time = environment_.catalog.spec(pod.workload).stop_time;
  const Duration wait = std::min(grace, streams_[pod.workload.index()].stop.draw(stop_time));
  environment_.queue.after(wait, [this, id = pod.id] {
    if (with_live_kubelet(id, &Pods::stop) != nullptr) store_.erase(id, {});
  });
}

void Pods::remove_at_once(PodId pod, PodEnding why, const Origin& origin) {
  const Pod* found = store_.find(pod);
  if (found == nullptr) return;
  if (!found->terminating()) store_.change(pod, origin, [&](Pod& changed) { changed.ending = why; });
  store_.erase(pod, {});
}

void Pods::collect(PodId pod, RecordId cause) {
  attachments_.abandon(store_.at(pod), cause);
  remove_at_once(pod, PodEnding::kNodeLost, {.causes = {cause}});
}

void Pods::on_commit(const Pod* before, const Pod* after, const Origin& origin) {
  const Pod& pod = after != nullptr ? *after : *before;
  const std::optional<PodChange> change = change_between(before, after);
  if (pod.node.valid() && change == PodChange::kTerminating) snapshot_.set_terminating(pod.node, pod.id);
  if (pod.node.valid() && change == PodChange::kGone) snapshot_.unbind(pod.node, pod.id);
  if (change == PodChange::kGone) attachments_.release(pod);
  count(before, -1);
  count(after, +1);
  if (change) {
    record::PodChanged changed{pod.workload, pod.id, *change};
    if (pod.bound) std::tie(changed.group, changed.machine) = std::tie(pod.group, pod.node);
    changed.bound = pod.bound;
    changed.ready = pod.ready && after != nullptr;
    changed.created = pod.created;
    changed.why = pod.ending;
    changed.revision = static_cast<uint16_t>(pod.revision);
    changed.ordinal = pod.ordinal;
    environment_.trace.emit(origin.actor, changed, origin.causes);
  }
  for (const Listener& listener : listeners_) listener(before, after);
}

void Pods::count(const Pod* pod, int sign) {
  if (pod == nullptr) return;
  PodCounts& counts = counts_[pod->workload.index()];
  if (pod->terminating()) {
    counts.terminating += sign;
    return;
  }
  if (pod->ready) counts.ready += sign;
  if (pod->running) counts.running += sign;
}

}  // namespace scalerace::cluster
