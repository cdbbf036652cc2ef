#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/value.h"
#include "sim/version.h"

namespace scalerace {
class Manifests;
}

namespace scalerace::logs {

// What the manifests say of the cluster whose logs are read. Without manifests everything is empty.
class Declared {
 public:
  Declared() = default;
  explicit Declared(const std::vector<std::string>& paths);  // throws InputError

  // Only what they state, as part of a scenario document.
  const Value& fields() const { return fields_; }
  // The entry of `nodeGroups` for the MachineDeployment or ASG of this name. Null if there is none.
  const Value& group(std::string_view real_name) const;
  const Value& workload(std::string_view name) const;

  // Whether they configure the autoscaler, so that a flag which they leave out has its default.
  bool has_autoscaler() const { return !fields_["autoscaler"]["flags"].is_null() || is_gardeners(); }
  bool is_gardeners() const { return fields_["defaults"].text() == "gardener"; }
  std::optional<Version> autoscaler_version() const { return autoscaler_version_; }

 private:
  std::shared_ptr<const Manifests> manifests_;
  Value fields_;
  std::optional<Version> autoscaler_version_;
};

// Empty unless the value is a count.
std::optional<int> count_in(const Value& value);

}  // namespace scalerace::logs
