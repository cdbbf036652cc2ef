#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "analysis/explain/explanation.h"
#include "analysis/explain/state_at_time.h"

namespace scalerace::explain {

// All that an answer is made from.
struct Query {
  const Scenario& scenario;
  const Catalog& catalog;
  const Names& names;
  const Focus& focus;
  const StateAtTime& recalled;
  const ClusterState& state;

  // The autoscaler's flags of these names, as they hold for a group if one is given.
  std::vector<SettingValue> flags(std::initializer_list<std::string_view> wanted, GroupId group = {}) const;
  SettingValue group_field(GroupId group, std::string_view field, std::string value) const;
  SettingValue workload_field(WorkloadId workload, std::string_view field, std::string value) const;

  // A reason in the words of a remembered record.
  Reason reason(const Memory& memory, std::string_view rule, std::vector<SettingValue> settings = {},
                Time timer = kNever) const;
  Reason reason(const ObservedFault& fault) const;
  Narrated narrated(const Record& record) const;

  // What keeps the autoscaler from deciding at all: a fault, or loops that end early.
  void add_autoscaler_obstacles(std::vector<Reason>& reasons) const;
  // What keeps a group's provider from meeting its target.
  void add_provider_obstacles(GroupId group, std::vector<Reason>& reasons) const;
  void add_faults(Actor component, std::vector<Reason>& reasons) const;
};

// The settings of these names; one that the release has no flag for is marked as built in.
std::vector<SettingValue> values_of(const SettingList& settings, Version version,
                                    std::initializer_list<std::string_view> wanted);

// Why a group's nodes, or the one in question, are still there. Nodes that share their reasons share an
// answer.
std::vector<Answer> answer_nodes(const Query& query, GroupId group);
// Why a workload's pods, or the one in question, have no node.
Answer answer_pods(const Query& query, WorkloadId workload);
// Why an HPA chose its count.
Answer answer_hpa(const Query& query, WorkloadId workload);

void add_views(const Query& query, GroupId group, std::vector<View>& views);
void add_views(const Query& query, WorkloadId workload, std::vector<View>& views);

}  // namespace scalerace::explain
