#pragma once

#include "trace/facts.h"

// What the Cluster Autoscaler saw and decided.
namespace scalerace::autoscaler {

// Where a loop of the autoscaler ended.
enum class LoopExit : uint8_t {
  kNoReadyNodes,
  kRefreshFailed,
  kRemovedUnregistered,
  kClusterUnhealthy,
  kRemovedErrored,
  kSizeRepaired,
  kSizeRepairFailed,
  kScaleUpFailed,
  kScaledUp,
  kScaleDownFailed,
  kCompleted,
  kUnlistedNode,
  kFailed,  // with an error that only real logs have
};
constexpr auto enum_names(LoopExit) {
  return std::array{"no-ready-nodes",
                    "refresh-failed",
                    "removed-unregistered",
                    "cluster-unhealthy",
                    "removed-errored",
                    "size-repaired",
                    "size-repair-failed",
                    "scale-up-failed",
                    "scaled-up",
                    "scale-down-failed",
                    "completed",
                    "unlisted-node",
                    "failed"};
}
constexpr bool reached_scale_up(LoopExit exit) {
  return exit == LoopExit::kScaleUpFailed || exit == LoopExit::kScaledUp ||
         exit == LoopExit::kScaleDownFailed || exit == LoopExit::kCompleted;
}

enum class PendingVerdict : uint8_t {
  // About the pods.
  kExpendable,
  kCovered /* by existing or upcoming nodes */,
  kTooYoung,
  kClusterFull,
  kNeedNodes,
  // About a group. Groups whose nodes could never hold the pod are not recorded.
  kAtMaximum,
  kBackedOff,
  kUnhealthy,
  kTopologyForbids,
  kCandidate,
  kTemplateTooSmall,
  kCannotLaunch,
  kHeldByPolicy,
  kTemplateDiffers,  // the pod fits nodes of the group, but not what the provider tells of them
  kCopyDiffers,      // it fits some of them, but not the one that was copied
};
constexpr auto enum_names(PendingVerdict) {
  return std::array{"expendable",       "covered",          "too-young",          "cluster-full",
                    "need-nodes",       "at-maximum",       "backed-off",         "unhealthy",
                    "topology-forbids", "candidate",        "template-too-small", "cannot-launch",
                    "held-by-policy",   "template-differs", "copy-differs"};
}

enum class ScaleUpOutcome : uint8_t { kOpened, kFulfilled, kTimedOut, kCreateErrors, kIncreaseFailed };
constexpr auto enum_names(ScaleUpOutcome) {
  return std::array{"opened", "fulfilled", "timed-out", "create-errors", "increase-failed"};
}

enum class NodeVerdict : uint8_t {
  kNotJudged,  // still starting, or beyond what one loop simulates
  kUnneeded,
  kUtilized,
  kAtMinimum,
  kBeingDeleted,
  kScaleDownDisabled,
  kGroupCoolingDown,
  // A pod blocks it.
  kNotReplicated,
  kSystemPod,
  kNotSafeToEvict,
  kLocalStorage,
  kDisruptionBudget,
  kNoPlaceToMove,
  kCustomController,
  kTooFewReplicas,

  kUnready,           // and unready nodes may not be removed
  kAwaitsCompletion,  // it is unneeded and due, but one of its pods is left to finish
  kHeldByPolicy,      // likewise, but the policy does not let it go
  kDrainUndone,       // the group had to grow again after it was last drained to that size
};
constexpr auto enum_names(NodeVerdict) {
  return std::array{"not-judged",         "unneeded",
                    "utilized",           "at-minimum",
                    "being-deleted",      "scale-down-disabled",
                    "group-cooling-down", "not-replicated",
                    "system-pod",         "not-safe-to-evict",
                    "local-storage",      "disruption-budget",
                    "no-place-to-move",   "custom-controller",
                    "too-few-replicas",   "unready",
                    "awaits-completion",  "held-by-policy",
                    "drain-undone"};
}

constexpr bool is_blocked_by_pod(NodeVerdict verdict) {
  using enum NodeVerdict;
  return is_any(verdict, kNotReplicated, kCustomController, kTooFewReplicas, kSystemPod, kNotSafeToEvict,
                kLocalStorage, kDisruptionBudget, kNoPlaceToMove);
}

enum class ScaleDownHold : uint8_t {
  kNone,
  kDisabled,
  kAfterAdd,
  kAfterDelete,
  kAfterFailure,
  kPendingPods,
  kDrainInProgress,
};
constexpr auto enum_names(ScaleDownHold) {
  return std::array{"none",          "disabled",     "after-add",        "after-delete",
                    "after-failure", "pending-pods", "drain-in-progress"};
}

struct LoopStarted {
  static constexpr std::string_view kName = "loop-started";
  static constexpr bool kRoutine = true;
  int number = 0;  // from 1 in each process

  void fields(auto&& f) const { f("number", number); }
};
std::string describe(const LoopStarted&, const Narration&);
Weight weigh(const LoopStarted&, const Record&);
Traits traits(const LoopStarted&);
ChainUse chain_use(const LoopStarted&, const Record&);

struct LoopEnded {
  static constexpr std::string_view kName = "loop-ended";
  static constexpr bool kRoutine = true;
  RecordId loop;
  LoopExit exit{};

  void fields(auto&& f) const { f("loop", loop), f("exit", exit); }
};
std::string describe(const LoopEnded&, const Narration&);
Weight weigh(const LoopEnded&, const Record&);
Traits traits(const LoopEnded&);
ChainUse chain_use(const LoopEnded&, const Record&);

// The unbound pods in its cache, where they changed. Recorded just before the LoopStarted that uses them.
struct PendingSeen {
  static constexpr std::string_view kName = "pending-seen";
  static constexpr bool kRoutine = true;
  WorkloadId workload;
  int pods = 0;

  void fields(auto&& f) const { f("workload", workload), f("pods", pods); }
};
std::string describe(const PendingSeen&, const Narration&);
Weight weigh(const PendingSeen&, const Record&);
Traits traits(const PendingSeen&);
ChainUse chain_use(const PendingSeen&, const Record&);

// Its view of a group, where that changed.
struct GroupSeen {
  static constexpr std::string_view kName = "group-seen";
  static constexpr bool kRoutine = true;
  GroupId group;
  int target = 0;
  int ready = 0;
  int unready = 0;
  int not_started = 0;
  int deleted = 0;
  int unregistered = 0;
  int long_unregistered = 0;
  int errored = 0;
  int upcoming = 0;

  bool operator==(const GroupSeen&) const = default;
  void fields(auto&& f) const {
    f("group", group), f("target", target), f("ready", ready), f("unready", unready);
    f("notStarted", not_started), f("deleted", deleted), f("unregistered", unregistered);
    f("longUnregistered", long_unregistered), f("errored", errored), f("upcoming", upcoming);
  }
};
std::string describe(const GroupSeen&, const Narration&);
Weight weigh(const GroupSeen&, const Record&);
Traits traits(const GroupSeen&);
ChainUse chain_use(const GroupSeen&, const Record&);

// What it made of a workload's pending pods, where that changed. Without a group the verdict is about the
// pods; with one, about that group as a place for them.
struct PendingJudged {
  static constexpr std::string_view kName = "pending-judged";
  WorkloadId workload;
  GroupId group;
  PendingVerdict verdict{};
  Time until{};  // when a timer lifts it; kNever if none does

  void fields(auto&& f) const {
    f("workload", workload), f("group", group), f("verdict", verdict), f("until", until);
  }
};
std::string describe(const PendingJudged&, const Narration&);
Weight weigh(const PendingJudged&, const Record&);
Traits traits(const PendingJudged&);

// An attempt; the TargetChanged is the commit.
struct ScaleUpPlanned {
  static constexpr std::string_view kName = "scale-up-planned";
  GroupId group;
  RecordId loop;
  int from = 0;
  int to = 0;
  int pods = 0;      // that the order is for
  int upcoming = 0;  // nodes that it believed were on their way, in this group

  void fields(auto&& f) const {
    f("group", group), f("loop", loop), f("from", from), f("to", to), f("pods", pods),
        f("upcoming", upcoming);
  }
};
std::string describe(const ScaleUpPlanned&, const Narration&);
Weight weigh(const ScaleUpPlanned&, const Record&);
Traits traits(const ScaleUpPlanned&);

struct ScaleUpChanged {
  static constexpr std::string_view kName = "order-changed";
  GroupId group;
  ScaleUpOutcome outcome{};
  bool open = false;     // whether some of the order still stands
  Time backoff_until{};  // in the past if there is no back-off

  void fields(auto&& f) const {
    f("group", group), f("outcome", outcome), f("open", open), f("backoffUntil", backoff_until);
  }
};
std::string describe(const ScaleUpChanged&, const Narration&);
Weight weigh(const ScaleUpChanged&, const Record&);

// Whether a node could go, where that changed.
struct NodeJudged {
  static constexpr std::string_view kName = "node-judged";
  GroupId group;
  MachineId machine;
  NodeVerdict verdict{};
  WorkloadId workload;  // whose pod blocks it
  int utilization = 0;  // per cent, when the verdict was reached
  Time until{};         // when it may go if unneeded, or is looked at again; kNever if no timer runs

  void fields(auto&& f) const {
    f("group", group), f("machine", machine), f("verdict", verdict), f("workload", workload);
    f("utilization", utilization), f("until", until);
  }
};
std::string describe(const NodeJudged&, const Narration&);
Weight weigh(const NodeJudged&, const Record&);
Traits traits(const NodeJudged&);
bool same_step(const NodeJudged&, const NodeJudged&);

// What holds back the removal of unneeded nodes, where that changed.
struct ScaleDownHeld {
  static constexpr std::string_view kName = "scale-down-held";
  ScaleDownHold hold{};
  Time until{};

  void fields(auto&& f) const { f("hold", hold), f("until", until); }
};
std::string describe(const ScaleDownHeld&, const Narration&);
Weight weigh(const ScaleDownHeld&, const Record&);
Traits traits(const ScaleDownHeld&);

}  // namespace scalerace::autoscaler
