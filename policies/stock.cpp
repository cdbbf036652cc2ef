#include <memory>

#include "scalerace/policy.h"

namespace scalerace::policies {
namespace {

// Answers nothing, and so leaves every decision to the releases that the scenario names.
class Stock : public Policy {};

}  // namespace

std::unique_ptr<Policy> make_stock() { return std::make_unique<Stock>(); }

}  // namespace scalerace::policies
