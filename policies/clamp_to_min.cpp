#include <memory>

#include "scalerace/policy.h"

namespace scalerace::policies {
namespace {

// Upstream's fix for the flap below the minimum, kubernetes/kubernetes PR 48997.
class ClampToMin : public Policy {
 public:
  std::optional<int> bound_replicas(const HpaBoundsQuestion& question) override {
    return question.min_replicas;
  }
};

}  // namespace

std::unique_ptr<Policy> make_clamp_to_min() { return std::make_unique<ClampToMin>(); }

}  // namespace scalerace::policies
