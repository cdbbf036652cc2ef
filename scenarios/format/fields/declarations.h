#pragma once

#include "input/fields/binding.h"
#include "models/objects/names.h"
#include "scenarios/format/scenario.h"

// The parts of a scenario file, each declared in the source file of its name.
namespace scalerace::fields {

// A node group as a file has it: with its own flags.
struct GroupEntry {
  NodeGroupSpec spec;
  autoscaler::GroupFlags autoscaler;
  mcm::GroupFlags mcm;
};

// A workload as a file has it.
struct WorkloadEntry {
  WorkloadSpec spec;
  StepSeries replicas;  // if they are given as a series
};

// A scenario in its file's shape: `groups` and `workloads` stand in for the scenario's own.
struct ScenarioFile {
  Scenario scenario;
  std::vector<GroupEntry> groups;
  std::vector<WorkloadEntry> workloads;
  Names names;  // of both, for writing
};

Binding scenario_file(ScenarioFile& file);

// Of a group or a workload. It is expanded before the document is read.
Field copies_field();

// The schema of a whole file, made once.
const Value& file_schema();

// controllers.cpp
Binding autoscaler_section(Scenario& scenario, const std::vector<GroupEntry>& groups);
Binding mcm_section(Scenario& scenario);
Binding hpa_section(Scenario& scenario);
Binding group_flags(GroupEntry& group, const Scenario& scenario);

// node_group.cpp
Binding node_group(GroupEntry& group, const Scenario& scenario);

// workload.cpp
Binding workload(WorkloadEntry& entry);
// The part of a workload that an `update` event may change.
Fields updatable_fields(std::optional<DisruptionBudget>& pdb, Labels& annotations,
                        std::optional<HpaSpec>& hpa);

// resources.cpp
Binding resource_list(ResourceList& list);
bool is_extended_resource(std::string_view name);

// placement.cpp
Fields placement_fields(WorkloadSpec& spec);

// own_pods.cpp
Binding pod_anti_affinity(std::vector<AntiAffinity>& anti);
Binding spread_constraints(std::vector<SpreadConstraint>& spread);

// selectors.cpp
Binding requirement(Requirement& slot);

// hpa.cpp, hpa_metrics.cpp
Binding hpa_spec(HpaSpec& spec);
Binding hpa_metrics(std::vector<MetricSpec>& metrics);

// series.cpp
Binding series(StepSeries& steps, SeriesUse use);
Binding workload_load(Load& load);

// events.cpp
Binding event_list(std::vector<Event>& events, const Names& names);

// expectations.cpp
Binding policy_name(std::string& slot);
Binding check_settings(CheckSettings& checks);
Binding test_case(Case& slot);
Binding observed(Observed& slot);

}  // namespace scalerace::fields
