#include "checks/circumstances.h"

namespace scalerace {
namespace {

// Under 4 MB. On a cluster of a thousand busy nodes that is still some hours.
constexpr size_t kRecordsKept = 32'768;
constexpr Duration kJustEnded = 1min;
constexpr Duration kRecently = 10min;

bool bears_on(const record::EventBegan& fault, const Detection& finding) {
  const bool about_hpa = finding.workload.valid() && !finding.group.valid();
  if (is_any(fault.kind, EventKind::kCloudFault, EventKind::kPartition, EventKind::kZoneOutage))
    return !about_hpa && (!finding.group.valid() || !fault.group.valid() || fault.group == finding.group);
  if (!affects_controller(fault.kind)) return about_hpa && fault.workload == finding.workload;
  return about_hpa == (fault.component && (*fault.component)->role == Role::kPodScaler);
}

}  // namespace

void Circumstances::on_record(const Record& record) {
  if (chain_use_of(record) == ChainUse::kNone) return;
  // It grows by steps, so that a short run does not pay for the whole.
  if (records_.full() && records_.size() < kRecordsKept)
    records_.set_capacity(std::clamp<size_t>(8 * records_.size(), 512, kRecordsKept));
  records_.push_back(record);
}

const Record* Circumstances::find(RecordId id) const {
  if (!id.valid()) return nullptr;
  for (const ObservedFault& fault : state_->faults().in_force()) {
    if (fault.began.id == id) return &fault.began;
  }
  const auto found = std::ranges::lower_bound(records_, id, {}, &Record::id);
  return found != records_.end() && found->id == id ? &*found : nullptr;
}

std::vector<const Record*> Circumstances::of(const Record& record) const {
  Found found;
  if (const auto* write = record.as<record::TargetChanged>()) {
    of_lowering(record, *write, found);
  } else if (const auto* deletion = record.as<record::MachineDeleting>()) {
    // Without its mark, a chosen machine leaves the choice to MCM.
    if (deletion->reason == DeletionReason::kSurplus) {
      found.push_back(recent<record::MachineChanged>(deletion->group, record, 2min, [](const auto& machine) {
        return machine.change == MachineChange::kUnmarked;
      }));
    }
  } else if (const auto* change = record.as<record::MachineChanged>()) {
    const MachineState* machine = state_->find(change->machine);
    if (change->change == MachineChange::kUnmarked && machine != nullptr)
      found.push_back(find(machine->chosen_by));
  } else if (record.as<record::KeyQueued>() != nullptr) {
    // A restart queues every object at once.
    found.push_back(last_restart(record.actor, record));
  }
  context_->scaler->add_causes(record, *this, found);
  std::erase(found, nullptr);
  return found;
}

// If an earlier write was for the same machine: that write, and why the autoscaler did not see it through.
void Circumstances::of_lowering(const Record& record, const record::TargetChanged& write,
                                Found& found) const {
  const record::RemovalRequested* removal = state_->removals().find(write.removal);
  if (removal == nullptr) return;
  found.push_back(find(write.removal));
  const Record* earlier = nullptr;
  for (const MachineId machine : removal->machines) {
    const MachineState* named = state_->find(machine);
    if (named != nullptr && named->chosen_by < record.id) earlier = find(named->chosen_by);
  }
  if (earlier == nullptr) return;
  found.push_back(earlier);
  const Duration between = record.at - earlier->at;
  found.push_back(recent<record::KeyQueued>(write.group, record, between,
                                            [](const auto& key) { return key.ahead >= 10; }));
  found.push_back(recent<record::Request>(write.group, record, between, [](const auto& request) {
    return request.committed && request.status != Status::kOk;
  }));
  found.push_back(recent<record::Request>(write.group, record, between, [](const auto& request) {
    return request.sent - request.asked >= 500ms ||
           (request.served < kNever && request.served - request.sent >= 1s);
  }));
  const auto forgotten = [removal](const record::MachineChanged& change) {
    return change.change == MachineChange::kForgotten &&
           std::ranges::count(removal->machines, change.machine) > 0;
  };
  add_recent<record::MachineChanged>(write.group, record, between, forgotten, found);
}

const Record* Circumstances::last_restart(Actor component, const Record& before) const {
  const Record* found = nullptr;
  for (const ObservedFault& fault : state_->faults().ended()) {
    if (fault.event().kind == EventKind::kRestart && fault.event().component == component &&
        fault.ended <= before.at && before.at - fault.ended < kRecently) {
      found = &fault.began;
    }
  }
  return found;
}

std::vector<const Record*> Circumstances::of(const Detection& finding) const {
  constexpr size_t kMostFaults = 4;
  Found found;
  const auto consider = [&](const ObservedFault& fault) {
    if (fault.began.at > finding.at || fault.ended < finding.since - kJustEnded) return;
    if (bears_on(fault.event(), finding)) found.push_back(&fault.began);
  };
  std::ranges::for_each(state_->faults().ended(), consider);
  std::ranges::for_each(state_->faults().in_force(), consider);
  if (found.size() > kMostFaults) found.erase(found.begin(), found.end() - kMostFaults);
  return found;
}

}  // namespace scalerace
