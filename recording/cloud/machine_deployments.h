#pragma once

#include <string>
#include <vector>

#include "recording/context.h"

namespace scalerace::recording {

// Where MCM's objects are.
constexpr const char* kControlNamespace = "machine-control";

std::string mcm_path(std::string_view resource);

// The objects that tell a real MCM of the scenario's `mcm` groups, as Gardener writes them.
class MachineDeployments {
 public:
  explicit MachineDeployments(Context& context);

  void play(const action::Resize& resize);
  void play(const action::Rollout& rollout);

  // The autoscaler does nothing unless MCM's own Deployment is available.
  void set_available(bool available) const;

 private:
  void add_own_deployment() const;
  Json machine_class(GroupId group) const;
  Json machine_deployment(GroupId group) const;
  std::string class_name(GroupId group) const;

  Context& context_;
  std::vector<int> rollouts_;  // by group
};

}  // namespace scalerace::recording
