#include <memory>

#include "scalerace/policy.h"

namespace scalerace::policies {
namespace {

// kubernetes/autoscaler PR 6817, never merged. Plain placeholders and instances that never join still count.
class SkipPlaceholders : public Policy {
 public:
  std::optional<int> existing_nodes(const ShrinkQuestion& question) override {
    return question.instances + question.placeholders - question.unfulfillable;
  }
};

}  // namespace

std::unique_ptr<Policy> make_skip_placeholders() { return std::make_unique<SkipPlaceholders>(); }

}  // namespace scalerace::policies
