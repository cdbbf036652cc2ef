#pragma once

#include <memory>

#include "input/value.h"

namespace re2 {
class RE2;
}

namespace scalerace::manifests::terraform {

// The texts in a plan's sensitive variables. They are searched for where no mark tells of them: in the plans
// of Terraform 0.14, and in a `yaml_body`.
class SensitiveTexts {
 public:
  explicit SensitiveTexts(const Value& plan);

  // Hides each value, at any depth, that holds one.
  Value hidden_in(const Value& value) const;

 private:
  std::shared_ptr<const re2::RE2> pattern_;  // null if there are none
};

}  // namespace scalerace::manifests::terraform
