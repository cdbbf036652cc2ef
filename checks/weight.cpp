#include "checks/narration.h"

namespace scalerace {
namespace {

using enum Weight;
using namespace record;

// A request that takes this long has waited for something other than the network.
constexpr Duration kSlowRequest = 1s;

constexpr Weight key_step_if(bool matters) { return matters ? kKeyStep : kDetail; }
constexpr Weight detail_if(bool matters) { return matters ? kDetail : kNoise; }

struct Weigher {
  Time at;

  // A resize is told by its write.
  Weight operator()(const EventBegan& r) const { return r.kind == EventKind::kResize ? kNoise : kKeyStep; }
  Weight operator()(const EventEnded&) const { return kKeyStep; }
  Weight operator()(const LoadChanged&) const { return detail_if(at > 0s); }
  Weight operator()(const Request& r) const {
    if (r.committed && r.status != Status::kOk) return kKeyStep;
    return detail_if(r.status >= Status::kRefused || at - r.asked >= kSlowRequest);
  }
  Weight operator()(const KeyQueued& r) const { return detail_if(r.ahead >= 10); }
  Weight operator()(const TargetChanged& r) const { return r.from == r.to ? kNoise : kKeyStep; }
  Weight operator()(const MachineSetResized& r) const { return detail_if(r.from != r.to); }
  Weight operator()(const MachineSetActed& r) const { return key_step_if(r.late >= 5s); }
  Weight operator()(const MachineSetFrozen&) const { return kKeyStep; }
  Weight operator()(const RolloutEnded&) const { return kKeyStep; }
  Weight operator()(const MachineChanged& r) const {
    using enum MachineChange;
    if (r.change == kCreateError || r.change == kTimedOut || r.change == kUnhealthy || r.change == kLost) {
      return kKeyStep;
    }
    return detail_if(r.change != kSettled && r.change != kLaunched && r.change != kTerminated);
  }
  Weight operator()(const MachineDeleting&) const { return kKeyStep; }
  Weight operator()(const NodeChanged& r) const {
    using enum NodeChange;
    if (r.change == kReady || r.change == kNotReady) return kKeyStep;
    return detail_if(r.change != kSettled && r.change != kSoftTainted && r.change != kSoftUntainted &&
                     r.change != kAnnotated);
  }
  Weight operator()(const PodChanged& r) const {
    if (r.change == PodChange::kTerminating && r.why >= PodEnding::kEvicted) return kKeyStep;
    return detail_if(r.change == PodChange::kUnschedulable || r.change == PodChange::kNotReady);
  }
  Weight operator()(const ReplicasChanged& r) const { return r.from == r.to ? kNoise : by_hpa; }
  Weight operator()(const LoopStarted&) const { return kNoise; }
  Weight operator()(const LoopEnded& r) const {
    return detail_if(r.exit != LoopExit::kCompleted && r.exit != LoopExit::kScaledUp);
  }
  Weight operator()(const PendingSeen& r) const { return detail_if(r.pods > 0); }
  Weight operator()(const GroupSeen&) const { return kDetail; }
  Weight operator()(const PendingJudged& r) const {
    return detail_if(r.verdict != PendingVerdict::kCandidate);
  }
  Weight operator()(const ScaleUpPlanned&) const { return kDetail; }
  Weight operator()(const OrderChanged& r) const { return key_step_if(r.outcome > OrderOutcome::kFulfilled); }
  Weight operator()(const NodeJudged& r) const {
    return detail_if(r.verdict == NodeVerdict::kUnneeded || r.verdict >= NodeVerdict::kNotReplicated);
  }
  Weight operator()(const ScaleDownHeld& r) const { return detail_if(r.hold != ScaleDownHold::kNone); }
  Weight operator()(const ScaleDownStarted&) const { return kKeyStep; }
  Weight operator()(const ScaleDownEnded& r) const { return r.outcome == Outcome::kOk ? kNoise : kKeyStep; }
  Weight operator()(const RemovalRequested& r) const {
    return key_step_if(r.reason != SizeReason::kUnneeded);
  }
  Weight operator()(const RemovalEnded& r) const { return r.outcome == Outcome::kOk ? kNoise : kKeyStep; }
  Weight operator()(const HpaSynced& r) const {
    return detail_if(r.desired != r.current || r.rule > HpaRule::kTolerated);
  }

  // Other writes of the replicas are told by the event that made them.
  Weight by_hpa;
};

}  // namespace

Weight weight_of(const Record& record) {
  return std::visit(Weigher{record.at, key_step_if(record.actor == Actor::kHpa)}, record.what);
}

}  // namespace scalerace
