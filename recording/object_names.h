#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/common/cluster_spec.h"
#include "models/objects/names.h"

namespace scalerace::recording {

// Selects a workload's pods.
constexpr const char* kWorkloadLabel = "scalerace.test/workload";

// The name itself if Kubernetes takes it for any object; otherwise one like it that ends in `number`.
std::string valid_name(std::string_view name, size_t number);

// What the scenario's groups, workloads and machines are called in the real cluster.
class ObjectNames {
 public:
  explicit ObjectNames(const ClusterSpec& spec);

  const std::string& of(GroupId group) const { return groups_[group.index()]; }
  const std::string& of(WorkloadId workload) const { return workloads_[workload.index()]; }
  // These ids are not valid for a name that is not known.
  GroupId group(const std::string& name) const;
  WorkloadId workload(const std::string& name) const;

  // A Node has its Machine's name.
  struct Machine {
    GroupId group;
    MachineId id;
  };
  void add(const std::string& name, Machine machine);
  Machine machine(const std::string& name) const;
  // An instance without a Machine gets a name here.
  const std::string& of(Machine machine);

  Names in_reports;

 private:
  std::vector<std::string> groups_;
  std::vector<std::string> workloads_;
  std::map<std::string, GroupId> group_ids_;
  std::map<std::string, WorkloadId> workload_ids_;
  std::map<std::string, Machine> machines_;
};

}  // namespace scalerace::recording
