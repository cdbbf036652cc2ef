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
                           .lift_stray_taints = true};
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

  // Only the machines that the target still counts can have filled it. A failed one will never arrive.
  std::optional<bool> upcoming_reads_live() override { return true; }
  std::optional<int> upcoming(const UpcomingQuestion& question) override {
    const int staying = question.ready + question.unready + question.long_unregistered - question.departing;
    return std::max(0, question.target - staying - question.failed);
  }
};

}  // namespace

std::unique_ptr<Policy> make_intent_ledger() { return std::make_unique<IntentLedger>(); }

}  // namespace scalerace::policies
