#include "recording/facts/facts.h"

#include <algorithm>

#include "models/autoscaler/settings.h"

namespace scalerace::recording {
namespace {

// Beyond the ids of the stand-ins' trace, so that records of either can cite the other's.
constexpr int64_t kFirstWatchedId = int64_t{1} << 40U;

}  // namespace

Kinds Facts::kinds() const {
  return kinds_of<record::EventBegan, record::EventEnded, record::LoadChanged, record::TargetChanged,
                  record::MachineChanged, record::MachineDeleting, record::VolumeChanged>();
}

// The cloud does not know of the real pods.
void Facts::on_record(const Record& record) {
  Record own = record;
  if (auto* deletion = own.what.as<record::MachineDeleting>()) deletion->pods = busy_pods(deletion->machine);
  keep(own, record.at);
}

RecordId Facts::add(Actor actor, const Payload& what, Causes causes, Time asked) {
  const RecordId id{kFirstWatchedId + std::ssize(entries_)};
  keep({id, now_, actor, causes, what}, std::min(asked, now_));
  return id;
}

void Facts::keep(const Record& record, Time asked) {
  entries_.push_back({record, asked});
  state_.apply(record);
  if (const auto* write = record.as<record::TargetChanged>()) writes_[write->group] = record.id;
  if (const auto* machine = record.as<record::MachineChanged>();
      machine != nullptr && machine->change == MachineChange::kCreateError)
    create_errors_.insert(machine->machine);
  if (weight_of(record) == Weight::kKeyStep) on_key_step(record);
  if (const auto* pod = record.as<record::PodChanged>()) on_pod(*pod);
}

// A drain is over when its last pod is gone, whether or not a write follows.
void Facts::on_pod(const record::PodChanged& pod) {
  if (!pod.machine.valid() || catalog_.is_daemon_set(pod.workload)) return;
  busy_pods_[pod.machine].erase(pod.pod);
  if (pod.why == PodEnding::kNone) busy_pods_[pod.machine].insert(pod.pod);
  const MachineState* node = state_.find(pod.machine);
  if (node != nullptr && node->draining && node->movable_pods == 0)
    end_scale_down(pod.group, pod.machine, Outcome::kOk);
}

void Facts::add_removal(record::RemovalRequested removal, Time asked,
                        const std::function<bool(const Origin&)>& write) {
  RecordId started;
  for (const MachineId machine : removal.machines) {
    if (scale_downs_.contains(machine)) started = scale_downs_.at(machine);
  }
  const RecordId id = add(autoscaler::kActor, removal, {started}, asked);
  const bool made =
      write({.actor = autoscaler::kActor, .causes = {id}, .size_reason = removal.reason, .removal = id});
  add(autoscaler::kActor, record::RemovalEnded{removal.group, id, made ? Outcome::kOk : Outcome::kRejected},
      {id});
  if (!made) return;
  for (const MachineId machine : removal.machines) end_scale_down(removal.group, machine, Outcome::kOk);
}

void Facts::begin_scale_down(const MachineState& node, Time asked) {
  open_scale_downs_.insert(node.id);
  scale_downs_[node.id] = add(
      autoscaler::kActor, record::ScaleDownStarted{node.group, node.id, {}, busy_pods(node.id)}, {}, asked);
}

void Facts::end_scale_down(GroupId group, MachineId node, Outcome outcome) {
  if (open_scale_downs_.erase(node) > 0)
    add(autoscaler::kActor, record::ScaleDownEnded{group, node, outcome}, {scale_downs_.at(node)});
}

int Facts::busy_pods(MachineId node) const {
  return busy_pods_.contains(node) ? static_cast<int>(busy_pods_.at(node).size()) : 0;
}

RecordId Facts::last_write(GroupId group) const {
  return writes_.contains(group) ? writes_.at(group) : RecordId();
}

}  // namespace scalerace::recording
