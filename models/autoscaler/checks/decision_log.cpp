#include <algorithm>

#include "checks/circumstances.h"
#include "models/autoscaler/checks/checks.h"

namespace scalerace::autoscaler {
namespace {

constexpr size_t kLoopsKept = 8;

bool upsets_scale_ups(EventKind kind) { return affects_controller(kind) || kind == EventKind::kCloudFault; }

}  // namespace

Kinds DecisionLog::kinds() const {
  return kinds_of<record::EventBegan, record::MachineChanged, LoopStarted, ScaleUpChanged, PendingJudged,
                  NodeJudged, ScaleDownHeld>();
}

void DecisionLog::on_record(const Record& record) {
  visit_as<LoopStarted, NodeJudged, record::MachineChanged, record::EventBegan, ScaleUpChanged, PendingJudged,
           ScaleDownHeld>(record.what, [&](const auto& what) { on(record, what); });
}

void DecisionLog::on(const Record& /*record*/, const record::EventBegan& event) {
  if (!upsets_scale_ups(event.kind)) return;
  for (Group& group : groups_) {
    // A restart forgets every scale-up and back-off.
    if (restarts_node_scaler(event)) group = {.last_change = group.last_change};
    group.met_fault = group.scaling_up;
  }
}

void DecisionLog::on(const Record& /*record*/, const record::MachineChanged& machine) {
  if (machine.change == MachineChange::kGone && node_verdicts_.contains(machine.machine))
    node_verdicts_.erase(machine.machine);
}

void DecisionLog::on(const Record& record, const LoopStarted& /*loop*/) {
  loops_.emplace_front(record.id, record.at);
  if (loops_.size() > kLoopsKept) loops_.pop_back();
}

void DecisionLog::on(const Record& record, const ScaleUpChanged& change) {
  Group& group = groups_[change.group.index()];
  const Faults& faults = state_->faults();
  const bool in_fault = std::ranges::any_of(
      faults.in_force(), [](const ObservedFault& fault) { return upsets_scale_ups(fault.event().kind); });
  // The fault that fails a call may be spent by the time that the call returns.
  const bool just_failed = change.outcome == ScaleUpOutcome::kIncreaseFailed && faults.calm_since() > 0s &&
                           record.at - faults.calm_since() < 2min;
  const bool met_fault = group.met_fault || in_fault || just_failed;
  if (met_fault) group.excused_until = std::max(record.at, change.backoff_until);
  group.scaling_up = change.open;
  group.met_fault = met_fault && change.open;
  group.last_change = record.id;
}

void DecisionLog::on(const Record& record, const PendingJudged& judged) {
  pod_verdicts_[judged.workload] = record.id;
  const std::pair key{judged.group, judged.workload};
  if (judged.verdict == PendingVerdict::kTopologyForbids) allowed_since_[key] = kNever;
  if (judged.verdict == PendingVerdict::kCandidate && ruled_out(judged.group, judged.workload))
    allowed_since_[key] = record.at;
}

Time DecisionLog::excused_until(GroupId group, WorkloadId workload) const {
  const Group& found = groups_[group.index()];
  const auto allowed = allowed_since_.find({group, workload});
  return found.met_fault
             ? kNever
             : std::max(found.excused_until, allowed == allowed_since_.end() ? Time{} : allowed->second);
}

bool DecisionLog::ruled_out(GroupId group, WorkloadId workload) const {
  const auto allowed = allowed_since_.find({group, workload});
  return allowed != allowed_since_.end() && allowed->second == kNever;
}

RecordId DecisionLog::on_pending_pods(WorkloadId workload) const {
  return pod_verdicts_.contains(workload) ? pod_verdicts_.at(workload) : RecordId{};
}

std::vector<RecordId> DecisionLog::on_keeping(MachineId node) const {
  return {node_verdicts_.contains(node) ? node_verdicts_.at(node) : RecordId{}, last_hold_};
}

// What it believed and, for a scale-up, the departing nodes that it may have counted in place of the new
// ones.
void DecisionLog::add_causes(const Record& record, const Circumstances& circumstances,
                             std::vector<const Record*>& found) const {
  constexpr auto kAny = [](const GroupSeen& /*seen*/) { return true; };
  if (const auto* removal = record.as<record::RemovalRequested>();
      removal != nullptr && removal->machines.empty())
    found.push_back(circumstances.recent<GroupSeen>(removal->group, record, 24h, kAny));
  const auto* plan = record.as<ScaleUpPlanned>();
  if (plan == nullptr) return;
  found.push_back(circumstances.recent<GroupSeen>(plan->group, record, 10min, kAny));
  const auto still_counts = [this](const record::MachineDeleting& deletion) {
    const MachineState* node = state_->find(deletion.machine);
    return node != nullptr && node->registered && !node->tainted;
  };
  circumstances.add_recent<record::MachineDeleting>(plan->group, record, 10min, still_counts, found);
}

std::optional<Time> DecisionLog::start_of(RecordId loop) const {
  for (const auto& [id, start] : loops_) {
    if (id == loop) return start;
  }
  return std::nullopt;
}

}  // namespace scalerace::autoscaler
