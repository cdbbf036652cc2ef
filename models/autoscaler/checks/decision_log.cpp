#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "checks/circumstances.h"
#include "models/autoscaler/checks/checks.h"

namespace scalerace::autoscaler {
namespace {

constexpr size_t kLoopsKept = 8;

bool upsets_scale_ups(const ObservedFault& fault) {
  return fault.excuses_delay || fault.event().cloud_mode.has_value();
}

class DecisionLog final : public Handling<ScalerDecisions, LoopStarted, NodeJudged, record::MachineChanged,
                                          record::EventBegan, ScaleUpChanged, PendingJudged, ScaleDownHeld> {
 public:
  explicit DecisionLog(const CheckContext& in) : state_(&in.state), groups_(in.catalog.groups().size()) {}

  void on(const Record& /*record*/, const record::EventBegan& event) override {
    if (!lasts(event.kind)) return;
    const bool upsets = upsets_scale_ups(state_->faults().in_force().back());
    for (Group& group : groups_) {
      // A restart forgets every scale-up and back-off.
      if (restarts_node_scaler(event)) group = {.last_change = group.last_change};
      if (upsets) group.met_fault = group.scaling_up;
    }
  }

  void on(const Record& /*record*/, const record::MachineChanged& machine) override {
    if (machine.change == MachineChange::kGone) node_verdicts_.erase(machine.machine);
  }

  void on(const Record& record, const LoopStarted& /*loop*/) override {
    loops_.emplace_front(record.id, record.at);
    if (loops_.size() > kLoopsKept) loops_.pop_back();
  }

  void on(const Record& record, const ScaleUpChanged& change) override {
    Group& group = groups_[change.group.index()];
    const Faults& faults = state_->faults();
    const bool in_fault = std::ranges::any_of(faults.in_force(), upsets_scale_ups);
    // The fault that fails a call may be spent by the time that the call returns.
    const bool just_failed = change.outcome == ScaleUpOutcome::kIncreaseFailed && faults.calm_since() > 0s &&
                             record.at - faults.calm_since() < 2min;
    const bool met_fault = group.met_fault || in_fault || just_failed;
    if (met_fault) group.excused_until = std::max(record.at, change.backoff_until);
    group.scaling_up = change.open;
    group.met_fault = met_fault && change.open;
    group.last_change = record.id;
  }

  void on(const Record& record, const PendingJudged& judged) override {
    pod_verdicts_[judged.workload] = record.id;
    const std::pair key{judged.group, judged.workload};
    if (is_any(judged.verdict, PendingVerdict::kTopologyForbids, PendingVerdict::kTemplateDiffers))
      allowed_since_[key] = kNever;
    if (judged.verdict == PendingVerdict::kTemplateDiffers) {
      misjudged_.insert(key);
    } else {
      misjudged_.erase(key);
    }
    // A copy of the wrong node excuses nothing, whatever the provider told before there was one.
    if (is_any(judged.verdict, PendingVerdict::kCandidate, PendingVerdict::kCopyDiffers) &&
        ruled_out(judged.group, judged.workload))
      allowed_since_[key] = record.at;
  }

  void on(const Record& record, const NodeJudged& judged) override {
    Verdict& verdict = node_verdicts_[judged.machine];
    verdict.record = record.id;
    if (judged.verdict != NodeVerdict::kHeldByPolicy)
      verdict.unneeded_since = judged.verdict == NodeVerdict::kUnneeded ? record.at : kNever;
  }
  void on(const Record& record, const ScaleDownHeld& /*held*/) override { last_hold_ = record.id; }

  Time excused_until(GroupId group, WorkloadId workload) const override {
    const Group& found = groups_[group.index()];
    const auto allowed = allowed_since_.find({group, workload});
    return found.met_fault
               ? kNever
               : std::max(found.excused_until, allowed == allowed_since_.end() ? Time{} : allowed->second);
  }

  bool ruled_out(GroupId group, WorkloadId workload) const override {
    const auto allowed = allowed_since_.find({group, workload});
    return allowed != allowed_since_.end() && allowed->second == kNever;
  }

  bool misjudges(GroupId group, WorkloadId workload) const override {
    return misjudged_.contains({group, workload});
  }

  RecordId on_pending_pods(WorkloadId workload) const override {
    return pod_verdicts_.contains(workload) ? pod_verdicts_.at(workload) : RecordId{};
  }

  RecordId on_scale_up(GroupId group) const override { return groups_[group.index()].last_change; }

  std::vector<RecordId> on_keeping(MachineId node) const override {
    return {node_verdicts_.contains(node) ? node_verdicts_.at(node).record : RecordId{}, last_hold_};
  }

  Time unneeded_since(MachineId node) const override {
    return node_verdicts_.contains(node) ? node_verdicts_.at(node).unneeded_since : kNever;
  }

  // What it believed and, for a scale-up, the departing nodes that it may have counted in place of the new
  // ones.
  void add_causes(const Record& record, const Circumstances& circumstances,
                  std::vector<const Record*>& found) const override {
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

  std::optional<Time> start_of(RecordId loop) const override {
    for (const auto& [id, start] : loops_) {
      if (id == loop) return start;
    }
    return std::nullopt;
  }

 private:
  struct Group {
    bool scaling_up = false;
    bool met_fault = false;  // the scale-up under way has
    Time excused_until{};
    RecordId last_change;
  };
  struct Verdict {
    RecordId record;
    Time unneeded_since = kNever;
  };

  const ClusterState* state_;
  std::vector<Group> groups_;
  // Where the pods' own rules or the provider's template have ruled a group out: since when it no longer
  // does.
  std::map<std::pair<GroupId, WorkloadId>, Time> allowed_since_;
  std::set<std::pair<GroupId, WorkloadId>> misjudged_;
  IdMap<WorkloadId, RecordId> pod_verdicts_;
  IdMap<MachineId, Verdict> node_verdicts_;
  RecordId last_hold_;
  std::deque<std::pair<RecordId, Time>> loops_;
};

}  // namespace

std::unique_ptr<ScalerDecisions> decision_log(const CheckContext& context) {
  return std::make_unique<DecisionLog>(context);
}

}  // namespace scalerace::autoscaler
