#pragma once

#include <deque>
#include <map>

#include "checks/check.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"

// The checks that need the autoscaler's decisions, and what those decisions add to the other checks.
namespace scalerace::autoscaler {

class DecisionLog final : public ScalerDecisions {
 public:
  explicit DecisionLog(const CheckContext& context)
      : state_(&context.state), groups_(context.catalog.groups().size()) {}

  Kinds kinds() const override;
  void on_record(const Record& record) override;

  Time excused_until(GroupId group, WorkloadId workload) const override;
  bool ruled_out(GroupId group, WorkloadId workload) const override;
  RecordId on_pending_pods(WorkloadId workload) const override;
  RecordId on_scale_up(GroupId group) const override { return groups_[group.index()].last_change; }
  std::vector<RecordId> on_keeping(MachineId node) const override;
  void add_causes(const Record& record, const Circumstances& circumstances,
                  std::vector<const Record*>& found) const override;

  // The start of one of the last few loops.
  std::optional<Time> start_of(RecordId loop) const;

 private:
  struct Group {
    bool scaling_up = false;
    bool met_fault = false;  // the scale-up under way has
    Time excused_until{};
    RecordId last_change;
  };

  void on(const Record& record, const record::EventBegan& event);
  void on(const Record& record, const record::MachineChanged& machine);
  void on(const Record& record, const LoopStarted& loop);
  void on(const Record& record, const ScaleUpChanged& change);
  void on(const Record& record, const PendingJudged& judged);
  void on(const Record& record, const NodeJudged& judged) { node_verdicts_[judged.machine] = record.id; }
  void on(const Record& record, const ScaleDownHeld& /*held*/) { last_hold_ = record.id; }

  const ClusterState* state_;
  std::vector<Group> groups_;
  // Where the pods' own affinity or spread has ruled a group out: since when it no longer does.
  std::map<std::pair<GroupId, WorkloadId>, Time> allowed_since_;
  IdMap<WorkloadId, RecordId> pod_verdicts_;
  IdMap<MachineId, RecordId> node_verdicts_;
  RecordId last_hold_;
  std::deque<std::pair<RecordId, Time>> loops_;
};

// Each is in the file of its name.
std::unique_ptr<Check> check_overprovisioning(CheckContext& context, const Settings& settings,
                                              const DecisionLog& log);
std::unique_ptr<Check> check_cooldown_ignored(CheckContext& context, const Settings& settings,
                                              const DecisionLog& log);
std::unique_ptr<Check> check_autoscaler_stuck(CheckContext& context, const DecisionLog& log);

}  // namespace scalerace::autoscaler
