#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "scalerace/policy.h"

namespace scalerace::policies {

struct BuiltIn {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Policy> (*make)();
};

const std::vector<BuiltIn>& built_in();

// `over` answers first, and `base` answers what `over` leaves empty.
std::unique_ptr<Policy> layer(std::unique_ptr<Policy> base, std::unique_ptr<Policy> over);

}  // namespace scalerace::policies
