#include <memory>

#include "scalerace/policy.h"

namespace scalerace::policies {
namespace {

// Upstream's fix for kubernetes/autoscaler#3568.
class CooldownOnStart : public Policy {
 public:
  std::optional<bool> starts_cooldown(const CooldownQuestion& /*question*/) override { return true; }
};

}  // namespace

std::unique_ptr<Policy> make_cooldown_on_start() { return std::make_unique<CooldownOnStart>(); }

}  // namespace scalerace::policies
