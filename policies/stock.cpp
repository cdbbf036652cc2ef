#include <memory>

#include "scalerace/policy.h"

namespace scalerace::policies {

// Answers nothing, and so leaves every decision to the releases that the scenario names.
std::unique_ptr<Policy> make_stock() { return std::make_unique<Policy>(); }

}  // namespace scalerace::policies
