#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "models/common/explain/state_at_time.h"
#include "sim/setting.h"

namespace scalerace::explain {

using FlagNames = std::initializer_list<std::string_view>;

// All that an answer is made from.
struct Query {
  const ClusterSpec& spec;
  const Catalog& catalog;
  const Names& names;
  const Focus& focus;
  const StateAtTime& then;
  const ClusterState& state;

  SettingValue group_field(GroupId group, std::string_view field, std::string value) const;
  SettingValue workload_field(WorkloadId workload, std::string_view field, std::string value) const;
  // A change to a field that `update` events can patch. It goes into the last of them, if there was one.
  SettingValue workload_change(WorkloadId workload, std::string_view field, std::string value) const;
  // The disruption budgets of these workloads, as they are at the time.
  SettingValues budgets(const std::vector<WorkloadId>& workloads) const;
  // The first of these whose budget allows no eviction; not valid if there is none.
  WorkloadId out_of_budget(const std::vector<WorkloadId>& workloads) const;
  SettingValues lift_budget(WorkloadId workload) const;
  // Why the drain of a node cannot go on, if a budget is why.
  std::optional<Reason> blocked_drain(const MachineState& node, Actor drainer) const;
  // The group's machines that are not gone.
  std::vector<const MachineState*> machines(GroupId group) const;

  // A reason in the words of a record.
  Reason reason(const LastRecord& last, std::string_view rule, SettingValues settings = {},
                Time timer = kNever) const;
  // In the words of a record that tells of a moment, and not of a state.
  Reason moment(const Record& record, std::string_view rule) const;
  // It is lifted by leaving the fault out, but is not blamed yet.
  Reason reason(const ObservedFault& fault) const;
  // In one sentence for all of these nodes that have a record like the first node's.
  template <class T>
  Reason reason(GroupId group, const std::vector<MachineId>& nodes, std::string_view rule,
                SettingValues settings = {}, Time timer = kNever) const {
    const LastRecord& first = *then.last<T>(group, {}, nodes.front());
    std::vector<Record> records;
    for (const MachineId node : nodes) {
      const LastRecord* last = then.last<T>(group, {}, node);
      if (last != nullptr && alike(first.record, last->record)) records.push_back(last->record);
    }
    Reason shared = reason(first, rule, std::move(settings), timer);
    shared.message = narrate(records, names);
    return shared;
  }
  Reason not_autoscaled(Actor actor, GroupId group) const;
  Narrated narrated(const Record& record) const;

  // What halts or slows a controller.
  void add_faults(Actor component, Reasons& reasons) const;
  // That its client's rate limit held up its last request, if it did. The caller knows the flag.
  std::optional<Reason> waits_for_tokens(Actor component) const;
  // The faults that keep the group's new machines from joining. With `even_if_idle`, also those that only
  // would, if it had any.
  void add_cloud_faults(GroupId group, Reasons& reasons, bool even_if_idle = false) const;
};

// The settings of these names; one that the release has no flag for is marked as built in.
SettingValues values_of(const SettingList& settings, Version version, FlagNames wanted);
// The change of a flag, whose path begins with `section`. Empty if the release has no such flag.
SettingValues flag_change(const SettingList& settings, Version version, std::string_view section,
                          std::string_view flag, std::string value);
// The change that leaves out the event that this record began.
SettingValues without_event(const Record& began);

}  // namespace scalerace::explain
