#pragma once

#include "models/common/explain/explainer.h"

namespace scalerace::asg {

class AsgExplainer final : public explain::Explainer {
 public:
  using Explainer::Explainer;

  void add_removal_obstacles(GroupId group, int machines, explain::Reasons& reasons) const override;
  void explain_deletion(const MachineState& machine, explain::Reasons& reasons) const override;
  std::string explain_replacement(const MachineState& machine, explain::Reasons& reasons) const override;

 private:
  std::string explain_upgrade(const MachineState& machine, explain::Reasons& reasons) const;
  void add_blocked_drain(const MachineState& machine, Actor drainer, explain::Reasons& reasons) const;
};

}  // namespace scalerace::asg
