#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace scalerace::recording {

// Where the real programs are. Only the command line says so, never a scenario.
struct ProgramPaths {
  std::optional<std::string> folder;  // --programs
  std::vector<std::string> named;     // --program NAME=PATH
};

constexpr const char* kEtcd = "etcd";
constexpr const char* kApiServer = "kube-apiserver";
constexpr const char* kScheduler = "kube-scheduler";
constexpr const char* kControllerManager = "kube-controller-manager";
constexpr const char* kClusterAutoscaler = "cluster-autoscaler";
constexpr const char* kMachineControllerManager = "machine-controller-manager";
constexpr const char* kMachineController = "machine-controller";

// The absolute path of each by its name. Throws an InputError that names all that are missing.
using FoundPrograms = std::map<std::string, std::string>;
FoundPrograms find_programs(const ProgramPaths& paths, const std::vector<std::string>& needed);

}  // namespace scalerace::recording
