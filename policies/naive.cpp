#include <algorithm>
#include <memory>

#include "scalerace/policy.h"

namespace scalerace::policies {
namespace {

// Every decision as the release with its bug made it, whichever releases the scenario names.
class Naive : public Policy {
 public:
  // Marks and a relative decrement, which counts a machine again for as long as it looks alive.
  std::optional<RemovalProtocol> removal_protocol() override { return RemovalProtocol{}; }

  // Terminating nodes are counted as capacity, so the nodes that replace them do not count as upcoming.
  std::optional<bool> upcoming_reads_live() override { return false; }
  std::optional<int> upcoming(const UpcomingQuestion& question) override {
    return std::max(0, question.target - question.ready - question.unready - question.long_unregistered);
  }

  // The delay waits for a result that deletions no longer report.
  std::optional<bool> starts_cooldown(const CooldownQuestion& /*question*/) override { return false; }

  std::optional<int> existing_nodes(const ShrinkQuestion& question) override {
    return question.instances + question.placeholders;
  }

  std::optional<bool> expected_to_register(const MissingInstanceQuestion& question) override {
    if (question.has_status) return std::nullopt;
    return false;
  }

  std::optional<int> bound_replicas(const HpaBoundsQuestion& question) override {
    return question.recommendation == 0 ? 1 : question.min_replicas;
  }
};

}  // namespace

std::unique_ptr<Policy> make_naive() { return std::make_unique<Naive>(); }

}  // namespace scalerace::policies
