#pragma once

#include "models/common/explain/explainer.h"

namespace scalerace::asg {

class AsgExplainer final : public explain::Explainer {
 public:
  using Explainer::Explainer;

  void add_removal_obstacles(GroupId group, int machines, explain::Reasons& reasons) const override;
};

}  // namespace scalerace::asg
