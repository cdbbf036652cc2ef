#include <memory>

#include "scalerace/policy.h"

namespace scalerace::policies {
namespace {

// Upstream's fix for the placeholder deadlock, kubernetes/autoscaler PR 6528.
class CountUnregistered : public Policy {
 public:
  std::optional<bool> expected_to_register(const MissingInstanceQuestion& question) override {
    if (question.has_status) return std::nullopt;
    return true;
  }
};

}  // namespace

std::unique_ptr<Policy> make_count_unregistered() { return std::make_unique<CountUnregistered>(); }

}  // namespace scalerace::policies
