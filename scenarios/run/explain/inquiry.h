#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "scenarios/run/explain/explanation.h"
#include "scenarios/run/explain/recollection.h"

namespace scalerace::explain {

// All that an answer is made from.
struct Inquiry {
  const Scenario& scenario;
  const Catalog& catalog;
  const Names& names;
  const Focus& focus;
  const Recollection& recalled;
  const ClusterState& state;

  // The autoscaler's flags of these names, as they hold for a group if one is given.
  std::vector<Knob> flags(std::initializer_list<std::string_view> wanted, GroupId group = {}) const;
  Knob group_field(GroupId group, std::string_view field, std::string value) const;
  Knob workload_field(WorkloadId workload, std::string_view field, std::string value) const;

  // A reason in the words of a remembered record.
  Reason reason(const Memory& memory, std::string_view rule, std::vector<Knob> knobs = {},
                Time timer = kNever) const;
  Reason reason(const ObservedFault& fault) const;
  Narrated narrated(const Record& record) const;

  // What keeps the autoscaler from deciding at all: a fault, or loops that end early.
  void add_autoscaler_obstacles(std::vector<Reason>& reasons) const;
  // What keeps a group's provider from meeting its target.
  void add_provider_obstacles(GroupId group, std::vector<Reason>& reasons) const;
  void add_faults(Component component, std::vector<Reason>& reasons) const;
};

// The settings of these names; one that the release has no flag for is marked as built in.
std::vector<Knob> knobs_of(const SettingList& settings, Version version,
                           std::initializer_list<std::string_view> wanted);

// Why a group's nodes, or the one in question, are still there. Nodes that share their reasons share an
// answer.
std::vector<Answer> answer_nodes(const Inquiry& inquiry, GroupId group);
// Why a workload's pods, or the one in question, have no node.
Answer answer_pods(const Inquiry& inquiry, WorkloadId workload);
// Why an HPA chose its count.
Answer answer_hpa(const Inquiry& inquiry, WorkloadId workload);

void add_views(const Inquiry& inquiry, GroupId group, std::vector<View>& views);
void add_views(const Inquiry& inquiry, WorkloadId workload, std::vector<View>& views);

}  // namespace scalerace::explain
