#include <algorithm>
#include <memory>

#include "scalerace/policy.h"

namespace scalerace::policies {
namespace {

class IntentLedger : public Policy {
 public:
  std::optional<RemovalProtocol> removal_protocol() override {
    return RemovalProtocol{.ledger = true,
                           .live_reads = true,
                           .keep_until_gone = true,
                           .remove_recorded = true,
                           .record_own_removals = true,
                           .lift_stray_taints = true,
                           .record_scale_ups = true,
                           .keep_placeholders = true};
  }

  // A machine lowers the count once, in the write that records it, and never below the minimum.
  std::optional<RemovalAnswer> removal(const RemovalQuestion& question) override {
    RemovalAnswer answer{.replicas = question.replicas};
    for (const MachineView& machine : question.machines) {
      const bool counted_before = std::ranges::count(question.recorded, machine.id) > 0;
      if (counted_before || answer.replicas <= question.min) continue;
      answer.record.push_back(machine.id);
      --answer.replicas;
    }
    return answer;
  }

  // The nodes of a recorded scale-up are on their way. Other machines are waited for only if they can still
  // arrive, and never longer than the release would wait.
  std::optional<int> upcoming(const UpcomingQuestion& question) override {
    const int staying = question.ready + question.unready + question.long_unregistered - question.departing;
    const int can_arrive = question.target - staying - question.failed - question.withheld;
    return std::max(question.awaited, std::min(can_arrive, question.expected));
  }
};

}  // namespace

std::unique_ptr<Policy> make_intent_ledger() { return std::make_unique<IntentLedger>(); }

}  // namespace scalerace::policies
