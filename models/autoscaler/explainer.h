#pragma once

#include <map>
#include <optional>
#include <set>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/repeated_scale_ups.h"
#include "models/autoscaler/settings.h"
#include "models/common/explain/explainers.h"

namespace scalerace::autoscaler {

class AutoscalerExplainer final : public explain::Explainer {
 public:
  using Explainer::Explainer;
  using Blame = explain::Blame;
  using LastRecord = explain::LastRecord;
  using Reason = explain::Reason;
  using Reasons = explain::Reasons;
  using SettingValues = explain::SettingValues;

  void remember(const Record& record) override;
  void add_obstacles(GroupId group, Reasons& reasons) const override;
  void explain_unregistered(GroupId group, Reasons& reasons) const override;
  void add_scale_up_timeout(GroupId group, Reason& wait) const override;
  SettingValues drain_settings() const override;
  void explain_origin(GroupId group, Time then, Reasons& reasons) const override;
  SettingValues lift_stray_taint() const override;

  std::string explain_kept(GroupId group, const std::vector<MachineId>& nodes,
                           Reasons& reasons) const override;
  std::vector<GroupId> explain_pending(WorkloadId workload, const std::vector<GroupId>& groups,
                                       Reasons& reasons) const override;

 private:
  // The last call of one purpose to shrink a group, unless it lowered the target.
  struct FailedRemoval {
    Record request;
    Record end;
  };

  // ---- The loop and its flags: explainer.cpp ----

  const Settings& settings() const { return query.spec.settings.get<Settings>(); }
  Release release() const { return release_of(settings().version); }
  // As they hold for a group, if one is given.
  Flags flags_for(GroupId group) const;
  SettingValues flags(explain::FlagNames wanted, GroupId group = {}) const;
  SettingValues change(std::string_view flag, std::string value, GroupId group = {}) const;
  // The next release in which the switch has that value.
  SettingValues upgrade(bool Release::* behaviour, bool wanted) const;
  SettingValues tolerate_unready_nodes() const;
  Reason explain_exit(const LastRecord& loop) const;
  void add_failed_removals(GroupId group, Reasons& reasons) const;
  void add_failed_removal(const FailedRemoval& removal, Reasons& reasons) const;
  Reason at_minimum(GroupId group, int machines) const;

  // ---- explain_nodes.cpp ----

  Reason explain_verdict(const NodeJudged& judged, Reason reason) const;
  Reason explain_utilization(const NodeJudged& judged, Reason reason) const;
  bool block_is_over(const LastRecord& last) const;
  void add_behind_verdict(const NodeJudged& judged, Reasons& reasons) const;
  void add_no_place(const NodeJudged& judged, Reasons& reasons) const;
  void add_behind_unneeded(const NodeJudged& judged, Reasons& reasons) const;
  void add_parallelism(const MachineState& node, Reasons& reasons) const;
  void add_hold(Time due, Reasons& reasons) const;

  // ---- explain_pods.cpp ----

  void remember_verdicts(const Record& record);
  std::vector<GroupId> explain_covered(const std::vector<GroupId>& groups, Reasons& reasons) const;
  void add_no_fallback(GroupId group, const std::vector<GroupId>& groups, Reasons& reasons) const;
  void explain_groups(WorkloadId workload, const std::vector<GroupId>& groups, Reasons& reasons) const;
  Reason explain_verdict(const PendingJudged& judged, Reason reason) const;
  Reason explain_too_young(WorkloadId workload, Reason reason) const;
  Reason explain_topology(const PendingJudged& judged, const Reason& verdict) const;
  bool add_new_backoff(GroupId group, Reasons& reasons) const;
  Reason backed_off(GroupId group, Reason reason) const;
  void add_verdict(const LastRecord& last, Reasons& reasons) const;

  std::map<GroupId, std::map<SizeReason, FailedRemoval>> failed_removals_;
  std::map<RecordId, Record> running_removals_;  // that have written nothing yet
  RepeatedScaleUps repeats_;
  // A verdict on pending pods ends with the first loop that gets that far and sees none.
  std::set<WorkloadId> seen_without_pods_;
  std::set<WorkloadId> judged_;
  std::set<MachineId> out_of_budget_;  // kept by a budget that allowed no eviction at all
};

}  // namespace scalerace::autoscaler
