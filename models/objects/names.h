#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/objects/ids.h"

namespace scalerace {

// The names behind the ids in records. Models never need them.
struct Names {
  std::vector<std::string> groups;
  std::vector<std::string> workloads;
  std::map<MachineId, std::string> machines;  // real names, where the records come from logs

  const std::string& of(GroupId group) const { return groups.at(group.index()); }
  const std::string& of(WorkloadId workload) const { return workloads.at(workload.index()); }

  // A simulated machine and its node are GROUP-mN, and a pod WORKLOAD-pN, each numbered across the run.
  std::string of(GroupId group, MachineId machine) const {
    const auto real = machines.find(machine);
    return real != machines.end() ? real->second : of(group) + "-m" + std::to_string(machine.value + 1);
  }
  std::string of(WorkloadId workload, PodId pod) const {
    return of(workload) + "-p" + std::to_string(pod.value + 1);
  }
};

}  // namespace scalerace
