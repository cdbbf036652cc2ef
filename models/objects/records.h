#pragma once

#include <optional>
#include <vector>

#include "models/objects/events.h"
#include "models/objects/ids.h"
#include "models/objects/reasons.h"
#include "sim/time.h"

// What can happen, as small values. `kName` and `fields` give each its form in a trace file and in the
// digest. A record that names a machine also names its group, and one that names a pod its workload.
namespace scalerace::record {

// ---- The scenario ----

struct EventBegan {
  static constexpr std::string_view kName = "event-began";
  int event = 0;  // position in the scenario's events
  EventKind kind{};
  GroupId group;
  WorkloadId workload;
  std::optional<Component> component;
  std::optional<Resource> resource;
  std::optional<Verb> verb;
  std::optional<ApiFaultMode> api_mode;
  std::optional<CloudFaultMode> cloud_mode;
  int amount = 0;  // replicas, size, count or pods
  Time until{};    // the planned end; kNever if none

  void fields(auto&& f) const {
    f("event", event), f("kind", kind), f("group", group), f("workload", workload);
    f("component", component), f("resource", resource), f("verb", verb), f("apiMode", api_mode);
    f("cloudMode", cloud_mode), f("amount", amount), f("until", until);
  }
};

// Its time ran out, or its `count` is spent. After a restart, the component has started.
struct EventEnded {
  static constexpr std::string_view kName = "event-ended";
  RecordId began;
  EventKind kind{};
  GroupId group;
  WorkloadId workload;
  std::optional<Component> component;

  void fields(auto&& f) const {
    f("began", began), f("kind", kind), f("group", group), f("workload", workload), f("component", component);
  }
};

// Any series of the workload's load took a new value. Also at time 0.
struct LoadChanged {
  static constexpr std::string_view kName = "load-changed";
  WorkloadId workload;
  int64_t cpu = 0;  // totals, in thousandths
  int64_t memory = 0;

  void fields(auto&& f) const { f("workload", workload), f("cpu", cpu), f("memory", memory); }
};

// ---- The API ----

// One attempt, recorded when its caller learns the outcome. A fault that touched it is among its causes.
struct Request {
  static constexpr std::string_view kName = "request";
  Resource resource{};
  Method method{};
  GroupId group;  // whose object, where it has one
  WorkloadId workload;
  Time asked{};            // the wait for a token began
  Time sent{};             // kNever if the deadline forbade the wait
  Time served{};           // when the server acted or will act on it; kNever if it does not
  bool committed = false;  // a write had taken effect by the time of the reply, whatever the status
  Status status{};

  void fields(auto&& f) const {
    f("resource", resource), f("method", method), f("group", group), f("workload", workload);
    f("asked", asked), f("sent", sent), f("served", served), f("committed", committed), f("status", status);
  }
};

// A change to a group's object found other keys ahead of it in a work queue.
struct KeyQueued {
  static constexpr std::string_view kName = "key-queued";
  GroupId group;
  Resource resource{};
  int ahead = 0;

  void fields(auto&& f) const { f("group", group), f("resource", resource), f("ahead", ahead); }
};

// ---- What is true of the cluster ----

// A committed change of a MachineDeployment's replicas or an ASG's desired capacity.
struct TargetChanged {
  static constexpr std::string_view kName = "target-changed";
  GroupId group;
  int from = 0;
  int to = 0;
  SizeReason reason{};
  RecordId loop;     // the LoopStarted of the autoscaler loop that decided it
  RecordId removal;  // the RemovalRequested that it serves, if any

  void fields(auto&& f) const {
    f("group", group), f("from", from), f("to", to), f("reason", reason), f("loop", loop);
    f("removal", removal);
  }
};

struct MachineSetResized {
  static constexpr std::string_view kName = "machine-set-resized";
  GroupId group;
  MachineSetId set;
  int from = 0;
  int to = 0;

  void fields(auto&& f) const { f("group", group), f("set", set), f("from", from), f("to", to); }
};

// MCM's MachineSet controller is about to create or delete machines.
struct MachineSetActed {
  static constexpr std::string_view kName = "machine-set-acted";
  GroupId group;
  MachineSetId set;
  int replicas = 0;
  int active = 0;   // as its cache has them
  Duration late{};  // since the replicas were written, if this is the first pass to see them

  void fields(auto&& f) const {
    f("group", group), f("set", set), f("replicas", replicas), f("active", active), f("late", late);
  }
};

struct MachineSetFrozen {
  static constexpr std::string_view kName = "machine-set-frozen";
  GroupId group;
  bool frozen = false;

  void fields(auto&& f) const { f("group", group), f("frozen", frozen); }
};

struct RolloutEnded {
  static constexpr std::string_view kName = "rollout-ended";
  GroupId group;
  WorkloadId workload;

  void fields(auto&& f) const { f("group", group), f("workload", workload); }
};

// Of a Machine or an ASG's instance.
struct MachineChanged {
  static constexpr std::string_view kName = "machine-changed";
  GroupId group;
  MachineId machine;  // not valid for an ASG's failed launch
  MachineChange change{};

  void fields(auto&& f) const { f("group", group), f("machine", machine), f("change", change); }
};

// The provider began to delete a machine; once for each.
struct MachineDeleting {
  static constexpr std::string_view kName = "machine-deleting";
  GroupId group;
  MachineId machine;
  DeletionReason reason{};
  bool registered = false;  // it has a Node
  int pods = 0;             // on that Node, less DaemonSet and terminating pods

  void fields(auto&& f) const {
    f("group", group), f("machine", machine), f("reason", reason), f("registered", registered);
    f("pods", pods);
  }
};

// The flags are the Node's state after the change; all false once it is gone.
struct NodeChanged {
  static constexpr std::string_view kName = "node-changed";
  GroupId group;
  MachineId machine;
  NodeChange change{};
  bool ready = false;
  bool cordoned = false;
  bool tainted = false;              // for deletion: the autoscaler's hard taint
  bool scale_down_disabled = false;  // by a rollout

  void fields(auto&& f) const {
    f("group", group), f("machine", machine), f("change", change), f("ready", ready);
    f("cordoned", cordoned), f("tainted", tainted), f("scaleDownDisabled", scale_down_disabled);
  }
};

// A pod's life is kCreated or kSettled, then any of the others, then always kTerminating and kGone.
struct PodChanged {
  static constexpr std::string_view kName = "pod-changed";
  WorkloadId workload;
  PodId pod;
  PodChange change{};
  GroupId group;  // of its node; not valid while unbound, or in a scenario without node groups
  MachineId machine;
  bool bound = false;  // these two are the pod's state after the change
  bool ready = false;
  Time created{};   // negative for the pods that a run starts with
  PodEnding why{};  // from kTerminating on

  void fields(auto&& f) const {
    f("workload", workload), f("pod", pod), f("change", change), f("group", group), f("machine", machine);
    f("bound", bound), f("ready", ready), f("created", created), f("why", why);
  }
};

// A committed write of a workload's replicas; for a DaemonSet, of the pods that it wants.
// The first one of each workload is at time 0, with `from` equal to `to`.
struct ReplicasChanged {
  static constexpr std::string_view kName = "replicas-changed";
  WorkloadId workload;
  int from = 0;
  int to = 0;
  int min_replicas = 0;  // as an HPA that wrote it had read it

  void fields(auto&& f) const {
    f("workload", workload), f("from", from), f("to", to), f("minReplicas", min_replicas);
  }
};

// ---- What the autoscaler saw and decided ----

struct LoopStarted {
  static constexpr std::string_view kName = "loop-started";
  int number = 0;  // from 1 in each process

  void fields(auto&& f) const { f("number", number); }
};

struct LoopEnded {
  static constexpr std::string_view kName = "loop-ended";
  RecordId loop;
  LoopExit exit{};

  void fields(auto&& f) const { f("loop", loop), f("exit", exit); }
};

// The unbound pods in its cache, where they changed. Recorded just before the LoopStarted that uses them.
struct PendingSeen {
  static constexpr std::string_view kName = "pending-seen";
  WorkloadId workload;
  int pods = 0;

  void fields(auto&& f) const { f("workload", workload), f("pods", pods); }
};

// Its view of a group, where that changed.
struct GroupSeen {
  static constexpr std::string_view kName = "group-seen";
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

struct OrderChanged {
  static constexpr std::string_view kName = "order-changed";
  GroupId group;
  OrderOutcome outcome{};
  bool open = false;     // whether some of the order still stands
  Time backoff_until{};  // in the past if there is no back-off

  void fields(auto&& f) const {
    f("group", group), f("outcome", outcome), f("open", open), f("backoffUntil", backoff_until);
  }
};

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

// What holds back the removal of unneeded nodes, where that changed.
struct ScaleDownHeld {
  static constexpr std::string_view kName = "scale-down-held";
  ScaleDownHold hold{};
  Time until{};

  void fields(auto&& f) const { f("hold", hold), f("until", until); }
};

// It goes on to drain or remove an unneeded node.
struct ScaleDownStarted {
  static constexpr std::string_view kName = "scale-down-started";
  GroupId group;
  MachineId machine;
  RecordId loop;
  int pods = 0;  // to evict; 0 for an empty node

  void fields(auto&& f) const { f("group", group), f("machine", machine), f("loop", loop), f("pods", pods); }
};

// Missing if the autoscaler restarts first.
struct ScaleDownEnded {
  static constexpr std::string_view kName = "scale-down-ended";
  GroupId group;
  MachineId machine;
  Outcome outcome{};

  void fields(auto&& f) const { f("group", group), f("machine", machine), f("outcome", outcome); }
};

// One call to lower a target: DeleteNodes, or DecreaseTargetSize if it names nothing.
struct RemovalRequested {
  static constexpr std::string_view kName = "removal-requested";
  GroupId group;
  RecordId loop;
  SizeReason reason{};
  std::vector<MachineId> machines;
  int nameless = 0;  // units besides those: an ASG's placeholders, or a size repair

  void fields(auto&& f) const {
    f("group", group), f("loop", loop), f("reason", reason), f("machines", machines), f("nameless", nameless);
  }
};

// Missing if the autoscaler restarts first. A write that was sent may commit after it.
struct RemovalEnded {
  static constexpr std::string_view kName = "removal-ended";
  GroupId group;
  RecordId removal;
  Outcome outcome{};

  void fields(auto&& f) const { f("group", group), f("removal", removal), f("outcome", outcome); }
};

// ---- What the HPA saw and decided ----

// One sync, where it differs from the one before or leads to a write.
struct HpaSynced {
  static constexpr std::string_view kName = "hpa-synced";
  WorkloadId workload;
  int current = 0;
  int recommended = 0;  // from the metrics alone
  int desired = 0;
  HpaRule rule{};   // the last that changed the outcome
  int ratio = 0;    // the deciding metric against its target, in per cent
  int counted = 0;  // pods whose samples were used
  int unready = 0;
  int missing = 0;

  bool operator==(const HpaSynced&) const = default;
  void fields(auto&& f) const {
    f("workload", workload), f("current", current), f("recommended", recommended), f("desired", desired);
    f("rule", rule), f("ratio", ratio), f("counted", counted), f("unready", unready), f("missing", missing);
  }
};

}  // namespace scalerace::record
