#include "models/common/explain/history.h"

#include <algorithm>

namespace scalerace::explain {
namespace {

void erase_one(std::vector<WorkloadId>& pods, WorkloadId workload) {
  if (const auto found = std::ranges::find(pods, workload); found != pods.end()) pods.erase(found);
}

}  // namespace

void History::add(const Record& record) {
  using namespace record;
  visit_as<PodChanged, Request, NodeChanged, MachineChanged, MachineDeleting, TargetChanged, EventBegan,
           EventEnded, RolloutEnded, ScaleDownStarted, ScaleDownEnded, VolumeAwaited>(
      record.what, [&](const auto& what) { on(record, what); });
}

const MachineHistory& History::of(MachineId machine) const {
  static const MachineHistory kNone;
  const auto found = machines_.find(machine);
  return found == machines_.end() ? kNone : found->second;
}

const std::set<MachineId>& History::machines(GroupId group) const {
  static const std::set<MachineId> kNone;
  const auto found = groups_.find(group);
  return found == groups_.end() ? kNone : found->second;
}

std::vector<WorkloadId> History::staying_pods(const MachineState& node) const {
  std::vector<WorkloadId> pods = node.pods;
  for (const WorkloadId ending : of(node.id).ending_pods) erase_one(pods, ending);
  return pods;
}

Time History::last_deletion(GroupId group) const {
  const auto found = deletions_.find(group);
  return found == deletions_.end() ? kLongAgo : found->second;
}

const Record* History::rollout(GroupId group, WorkloadId workload) const {
  const auto found = rollouts_.find({group, workload});
  return found == rollouts_.end() ? nullptr : &found->second;
}

const Record* History::last_request(Actor actor) const {
  const auto found = requests_.find(actor);
  return found == requests_.end() ? nullptr : &found->second;
}

MachineHistory* History::find(MachineId machine) {
  const auto found = machines_.find(machine);
  return found == machines_.end() ? nullptr : &found->second;
}

void History::on(const Record& record, const record::EventBegan& event) {
  if (event.kind == EventKind::kRollout) rollouts_.insert_or_assign({event.group, event.workload}, record);
  if (event.kind == EventKind::kApiFault) api_faults_.insert(record.id);
  if (!restarts_node_scaler(event)) return;
  for (auto& [id, machine] : machines_) machine.scaling_down = false;
}

void History::on(const Record& /*record*/, const record::EventEnded& event) {
  api_faults_.erase(event.began);
  met_faults_.erase(event.began);
}

void History::on(const Record& /*record*/, const record::RolloutEnded& rollout) {
  rollouts_.erase({rollout.group, rollout.workload});
}

void History::on(const Record& record, const record::Request& /*request*/) {
  requests_.insert_or_assign(record.actor, record);
  for (const RecordId cause : record.causes) {
    if (api_faults_.contains(cause)) met_faults_.insert(cause);
  }
}

void History::on(const Record& record, const record::MachineChanged& change) {
  if (!change.machine.valid()) return;
  if (is_any(change.change, MachineChange::kSettled, MachineChange::kCreated)) {
    machines_.try_emplace(change.machine,
                          MachineHistory{.created = record.at, .ordered = writes_[change.group]});
    groups_[change.group].insert(change.machine);
  }
  MachineHistory* machine = find(change.machine);
  if (machine == nullptr) return;
  if (change.change == MachineChange::kLaunched) machine->launched = record.at;
  if (change.change == MachineChange::kCreateError) machine->create_error = record;
  if (is_any(change.change, MachineChange::kMarked, MachineChange::kUnmarked)) machine->last_mark = record;
  if (change.change == MachineChange::kNoticed) machine->notice = record;
  if (change.change == MachineChange::kLost) machine->loss = record;
  if (change.change == MachineChange::kDraining) machine->drain = record;
  if (change.change == MachineChange::kRecorded) machine->recorded = true;
  if (change.change != MachineChange::kGone) return;
  machines_.erase(change.machine);
  groups_[change.group].erase(change.machine);
}

void History::on(const Record& record, const record::NodeChanged& change) {
  if (change.change == NodeChange::kSettled) {
    machines_.try_emplace(change.machine);
    groups_[change.group].insert(change.machine);
  }
  MachineHistory* machine = find(change.machine);
  if (machine == nullptr) return;
  if (is_any(change.change, NodeChange::kSettled, NodeChange::kStarted)) machine->started = true;
  if (change.ready) machine->unready = kNever;
  if (is_any(change.change, NodeChange::kNotReady, NodeChange::kGone))
    machine->unready = std::min(machine->unready, record.at);
}

void History::on(const Record& /*record*/, const record::PodChanged& change) {
  volume_waits_.erase(change.pod);
  if (change.change == PodChange::kTerminating) {
    const bool is_new = terminating_.try_emplace(change.pod, change.machine).second;
    MachineHistory* node = find(change.machine);
    if (is_new && node != nullptr) node->ending_pods.push_back(change.workload);
  } else if (change.change == PodChange::kGone) {
    const auto ended = terminating_.extract(change.pod);
    MachineHistory* node = ended.empty() ? nullptr : find(ended.mapped());
    if (node != nullptr) erase_one(node->ending_pods, change.workload);
  }
}

void History::on(const Record& /*record*/, const record::ScaleDownStarted& start) {
  if (MachineHistory* machine = find(start.machine)) machine->scaling_down = true;
}

void History::on(const Record& /*record*/, const record::ScaleDownEnded& end) {
  if (MachineHistory* machine = find(end.machine)) machine->scaling_down = false;
}

}  // namespace scalerace::explain
