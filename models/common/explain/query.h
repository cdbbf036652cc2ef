#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "models/common/explain/state_at_time.h"
#include "sim/setting.h"

namespace scalerace::explain {

using SettingValues = std::vector<SettingValue>;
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
  // The disruption budgets of these workloads, as they are at the time.
  SettingValues budgets(const std::vector<WorkloadId>& workloads) const;

  // A reason in the words of a record.
  Reason reason(const LastRecord& last, std::string_view rule, SettingValues settings = {},
                Time timer = kNever) const;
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

  void add_faults(Actor component, std::vector<Reason>& reasons) const;
};

// The settings of these names; one that the release has no flag for is marked as built in.
SettingValues values_of(const SettingList& settings, Version version, FlagNames wanted);

}  // namespace scalerace::explain
