#include "reports/html/activity/recorder.h"

#include <algorithm>

#include "checks/series.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"
#include "models/hpa/decisions.h"
#include "models/hpa/settings.h"
#include "models/mcm/decisions.h"
#include "trace/narration.h"

namespace scalerace::html {
namespace {

constexpr int64_t kSlicesPerRun = 1024;
constexpr size_t kRequestsPerSlice = 48;
constexpr size_t kActionsPerSlice = 12;
constexpr size_t kMostChangesKept = 500;

// `kept` is a heap with the least telling record on top.
void keep_most_telling(std::vector<Record>& kept, size_t room, const Record& record) {
  if (kept.size() == room) {
    if (!more_telling(record, kept.front())) return;
    std::ranges::pop_heap(kept, more_telling);
    kept.pop_back();
  }
  kept.push_back(record);
  std::ranges::push_heap(kept, more_telling);
}

bool is_lane_action(const Record& record) {
  using namespace record;
  if (record.is<EventBegan, EventEnded>()) return false;
  const bool belief = record.is<autoscaler::GroupSeen, autoscaler::PendingSeen, autoscaler::ScaleUpPlanned,
                                mcm::MachineSetActed, hpa::HpaSynced, KeyQueued>();
  return weight_of(record) >= (belief ? Weight::kDetail : Weight::kKeyStep);
}

}  // namespace

Recorder::Recorder(const Scenario& scenario, const Names& names)
    : group_beliefs_(names.groups.size()),
      hpa_beliefs_(names.workloads.size()),
      machines_(names.groups.size()) {
  activity_.names = names;
  activity_.duration = scenario.duration;
  if (scenario.observed) activity_.observed = scenario.observed->series;
  activity_.slice_length = scenario.duration / kSlicesPerRun + 1us;
  activity_.groups.resize(names.groups.size(), {.active_machines = {{0s, 0}}, .coming_machines = {{0s, 0}}});
  activity_.workloads.resize(names.workloads.size());
}

void Recorder::on_record(const Record& record) {
  keep(record);
  follow_events(record);
  follow_loops(record);
  follow_beliefs(record);
  follow_load(record);
  follow_changes(record);
  follow_machines(record);
}

void Recorder::keep(const Record& record) {
  const bool request = record.is<record::Request>();
  if (!request && !is_lane_action(record)) return;
  std::vector<Slice>& lane = activity_.lanes[record.actor->name];
  lane.resize(kSlicesPerRun);
  Slice& slice = lane[std::clamp<int64_t>(record.at / activity_.slice_length, 0, kSlicesPerRun - 1)];
  if (request) {
    slice.traffic += Traffic::of(record);
    keep_most_telling(slice.requests, kRequestsPerSlice, record);
  } else {
    ++slice.action_count;
    keep_most_telling(slice.actions, kActionsPerSlice, record);
  }
}

void Recorder::follow_events(const Record& record) {
  std::vector<Occurrence>& events = activity_.events;
  if (const auto* event = record.as<record::EventBegan>()) {
    events.push_back({record, lasts(event->kind) ? std::min(event->until, activity_.duration) : record.at});
    const bool stops = event->kind == EventKind::kHang || event->kind == EventKind::kRestart;
    if (stops && event->component == autoscaler::kActor) loops_interrupted_ = true;
  } else if (const auto* end = record.as<record::EventEnded>()) {
    const auto found = std::ranges::lower_bound(events, end->began, {},
                                                [](const Occurrence& each) { return each.began.id; });
    if (found != events.end() && found->began.id == end->began) found->to = record.at;
  }
}

void Recorder::follow_loops(const Record& record) {
  using namespace record;
  if (record.is<autoscaler::LoopStarted>()) {
    loop_started_ = record.at;
    loop_acted_ = false;
  } else if (record.is<autoscaler::ScaleUpPlanned, ScaleDownStarted>()) {
    loop_acted_ = true;
  } else if (const auto* end = record.as<autoscaler::LoopEnded>()) {
    const bool idle = end->exit == autoscaler::LoopExit::kCompleted && !loop_acted_;
    std::vector<LoopStretch>& loops = activity_.loops;
    if (loops.empty() || loops_interrupted_ || loops.back().exit != end->exit || loops.back().idle != idle) {
      loops.push_back({.from = loop_started_, .exit = end->exit, .idle = idle});
    }
    loops.back().to = record.at;
    ++loops.back().loops;
    loops_interrupted_ = false;
  }
}

void Recorder::follow_beliefs(const Record& record) {
  if (const auto* group = record.as<autoscaler::GroupSeen>(); group != nullptr && group->group.valid()) {
    group_beliefs_.at(group->group.index()) = record;
    put_step(activity_.groups[group->group.index()].seen_target, record.at, group->target);
  } else if (const auto* seen = record.as<autoscaler::PendingSeen>();
             seen != nullptr && seen->workload.valid()) {
    StepSeries& series = activity_.workloads.at(seen->workload.index()).seen_pending;
    if (series.empty()) series.push_back({0s, 0});
    put_step(series, record.at, seen->pods);
  } else if (const auto* sync = record.as<hpa::HpaSynced>(); sync != nullptr && sync->workload.valid()) {
    hpa_beliefs_.at(sync->workload.index()) = record;
    if (read_metrics(*sync))
      put_step(activity_.workloads[sync->workload.index()].recommended, record.at, sync->recommended);
  }
}

void Recorder::follow_load(const Record& record) {
  const auto* load = record.as<record::LoadChanged>();
  if (load == nullptr) return;
  WorkloadHistory& history = activity_.workloads.at(load->workload.index());
  put_step(history.cpu_load, record.at, load->cpu);
  put_step(history.memory_load, record.at, load->memory);
}

void Recorder::follow_changes(const Record& record) {
  const auto* target = record.as<record::TargetChanged>();
  const auto* replicas = record.as<record::ReplicasChanged>();
  // The cluster's own writes are a DaemonSet following the number of nodes.
  const bool changed =
      (target != nullptr && target->from != target->to) ||
      (replicas != nullptr && replicas->from != replicas->to && record.actor != actors::kCluster);
  if (!changed || static_cast<size_t>(activity_.change_count++) >= kMostChangesKept) return;
  Change& change = activity_.changes.emplace_back(Change{record});
  if (target != nullptr && record.actor == autoscaler::kActor) {
    change.belief = group_beliefs_.at(target->group.index());
  } else if (replicas != nullptr && record.actor == hpa::kActor) {
    change.belief = hpa_beliefs_.at(replicas->workload.index());
  }
}

void Recorder::follow_machines(const Record& record) {
  GroupId group;
  if (const auto* machine = record.as<record::MachineChanged>()) {
    if (!machine->group.valid() || !machine->machine.valid()) return;
    group = machine->group;
    Machines& machines = machines_.at(group.index());
    using enum MachineChange;
    const MachineChange change = machine->change;
    if (change == kSettled || change == kCreated) machines.active.insert(machine->machine);
    if (change == kCreated) machines.coming.insert(machine->machine);
    if (change == kTimedOut || change == kLost || change == kGone) machines.coming.erase(machine->machine);
    if (change == kTimedOut || change == kUnhealthy || change == kGone)
      machines.active.erase(machine->machine);
  } else if (const auto* deletion = record.as<record::MachineDeleting>();
             deletion && deletion->group.valid()) {
    group = deletion->group;
    machines_.at(group.index()).active.erase(deletion->machine);
    machines_.at(group.index()).coming.erase(deletion->machine);
  } else if (const auto* node = record.as<record::NodeChanged>();
             node && node->ready && node->group.valid()) {
    group = node->group;
    machines_.at(group.index()).coming.erase(node->machine);
  } else {
    return;
  }
  GroupHistory& history = activity_.groups[group.index()];
  put_step(history.active_machines, record.at, std::ssize(machines_[group.index()].active));
  put_step(history.coming_machines, record.at, std::ssize(machines_[group.index()].coming));
}

}  // namespace scalerace::html
