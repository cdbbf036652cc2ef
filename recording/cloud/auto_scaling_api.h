#pragma once

#include <optional>
#include <string>

#include "models/asg/auto_scaling_groups.h"
#include "recording/cloud/instances.h"
#include "recording/context.h"

namespace scalerace::recording {

// The five calls of AWS's Auto Scaling API that the autoscaler makes, in front of the model's groups.
class AutoScalingApi {
 public:
  explicit AutoScalingApi(Context& context);
  AutoScalingApi(const AutoScalingApi&) = delete;
  AutoScalingApi& operator=(const AutoScalingApi&) = delete;

  std::string url() const { return url_of(port_); }
  asg::AutoScalingGroups& groups() { return groups_; }

 private:
  // Each call returns the XML of its result, or nothing if AWS refuses it.
  using Result = std::optional<std::string>;
  Response answer(Form form);
  Result describe_groups(const Form& form) const;
  std::string describe_group(GroupId group) const;
  std::string tags(GroupId group) const;
  Result describe_activities(GroupId group) const;
  Result set_desired_capacity(GroupId group, int desired);
  Result terminate(MachineId instance);
  SizeReason reason_without_node(GroupId group) const;

  Context& context_;
  asg::AutoScalingGroups groups_;
  uint16_t port_;
};

}  // namespace scalerace::recording
