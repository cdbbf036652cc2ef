#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scalerace/values.h"

// The questions that controllers put to a policy: values in, values out.
namespace scalerace {

enum class MachinePhase : uint8_t {
  kTerminating,
  kNew,
  kFailed,
  kCrashLoopBackOff,
  kUnknown,
  kPending,
  kRunning,
};

// A Machine as the controller that asks has read it.
struct MachineView {
  MachineId id;
  MachinePhase phase = MachinePhase::kNew;
  bool deleting = false;  // it has a deletion timestamp
  bool marked = false;    // it has the lowest priority
  Time created{};
};

// How the autoscaler and MCM hand a removal from one to the other.
struct RemovalProtocol {
  // Names go into the MachineDeployment in the same write as the count. Otherwise the Machines are marked
  // first and the count is lowered afterwards. The switches below need a ledger.
  bool ledger = false;
  // Each attempt to change the count reads the MachineDeployment, then the Machines, from the server.
  bool live_reads = false;
  // A name is forgotten only when its Machine is gone, not as soon as it is terminating.
  bool keep_until_gone = false;
  // A MachineSet gets names and count in one write, and deletes the named even if the count rises again.
  bool remove_recorded = false;
  // MCM records the machines that it decides to remove itself, before it replaces them. The autoscaler
  // then cannot lower the count for one, which would leave a surplus to be taken from the others.
  bool record_own_removals = false;
  // Each loop removes the autoscaler's taint from nodes that are neither recorded nor draining. A cordon is
  // lifted only if the autoscaler made it.
  bool lift_stray_taints = false;
  // Each scale-up is stored with the group, so that its nodes are awaited after a restart or a lost reply
  // too.
  bool record_scale_ups = false;
  // An ASG is lowered only by terminating a named instance. One that cannot launch what it wants is left as
  // it is: neither lowered nor raised.
  bool keep_placeholders = false;

  bool operator==(const RemovalProtocol&) const = default;
};

// Asked before every attempt to write a lower count.
struct RemovalQuestion {
  GroupId group;
  int replicas = 0;
  int min = 0;
  int attempt = 0;  // from 1, within one request
  std::vector<MachineId> recorded;
  std::vector<MachineView> machines;  // those of the request that still exist
};

// Nothing is written if this changes nothing.
struct RemovalAnswer {
  int replicas = 0;
  std::vector<MachineId> record;  // to add to the ledger
};

// Asked for every group in every loop: how many nodes are on their way?
struct UpcomingQuestion {
  GroupId group;
  int target = 0;
  int ready = 0;
  int unready = 0;
  int long_unregistered = 0;
  // Of those three together, the machines that the target no longer counts. Known only from live reads.
  int departing = 0;
  // Machines that the target still counts, whose creation failed or whose Node is lost, and that are not long
  // unregistered.
  int failed = 0;
  // Machines that the target counts, but that a rolling update does not create yet. Known from live reads.
  int withheld = 0;
  int awaited = 0;   // of the recorded scale-ups: nodes that have not arrived, failed or timed out
  int expected = 0;  // the release's own answer
};

// Asked when a loop starts deletions: does the after-delete delay start?
struct CooldownQuestion {
  bool drains = false;  // as opposed to empty nodes only
};

// Asked before an ASG is lowered without naming instances: how many of those listed are existing nodes?
struct ShrinkQuestion {
  GroupId group;
  int instances = 0;
  int placeholders = 0;
  int unfulfillable = 0;  // of the placeholders
};

// Asked of an instance that has no Node: is it expected to register?
struct MissingInstanceQuestion {
  GroupId group;
  bool has_status = false;
  bool errored = false;
};

// Asked when an HPA's stabilised recommendation is below minReplicas: what should it want instead?
struct HpaBoundsQuestion {
  WorkloadId workload;
  int recommendation = 0;
  int current = 0;
  int min_replicas = 0;
  int max_replicas = 0;
};

// One way to help the pending pods.
struct ExpansionOption {
  GroupId group;
  int nodes = 0;
  int pods = 0;
  double waste = 0;  // the unused shares of cpu and of memory, added
};

struct ExpansionQuestion {
  std::vector<ExpansionOption> options;
};

// Asked when a MachineSet has `count` machines too many.
struct VictimsQuestion {
  GroupId group;
  int count = 0;
  std::vector<MachineView> machines;
};

// A group as its provider reports it.
struct GroupStatus {
  int replicas = 0;  // machines or instances, less those being deleted
  int ready_replicas = 0;
  // Only with MCM, which has caught up when the two are equal.
  std::optional<int> generation{};
  std::optional<int> observed_generation{};
};

// Asked before a group is raised: how many nodes should be added? With 0 it is asked again in a later loop.
struct ScaleUpQuestion {
  GroupId group;
  int target = 0;
  int max = 0;
  int nodes = 0;          // that the autoscaler proposes
  int pods = 0;           // that they are for; 0 if they only reach the group's minimum
  Time oldest_pending{};  // how long the oldest of them has waited
  GroupStatus status;
};

enum class ScaleDownReason : uint8_t { kUnneeded, kUnregistered, kCreateError };

// A node, or a machine that has none.
struct ScaleDownCandidate {
  MachineId id;
  int pods = 0;            // that would be evicted
  double utilisation = 0;  // from 0 to 1
  bool marked = false;     // its provider has been told to delete it already
};

// Asked before any mark, taint or drain: which of these may go now? The others stay candidates.
struct ScaleDownQuestion {
  GroupId group;
  int target = 0;
  int min = 0;
  ScaleDownReason reason{};
  std::vector<ScaleDownCandidate> nodes;
  GroupStatus status;
};

// The value is in the target's terms: a utilisation in per cent, or else in the metric's own unit.
struct MetricReading {
  std::string name;
  double value = 0;
  double target = 0;
};

// Asked in each sync of an HPA whose metrics gave a count, before stabilisation and limits.
struct RecommendationQuestion {
  WorkloadId workload;
  int current = 0;
  int ready = 0;
  int recommendation = 0;
  int min_replicas = 0;
  int max_replicas = 0;
  std::vector<MetricReading> metrics;  // those that could be read
};

// After any error but a conflict, the write may or may not have been committed.
enum class WriteOutcome : uint8_t { kOk, kConflict, kUnknown };

// Told after each of the autoscaler's attempts to write a target.
struct TargetWritten {
  GroupId group;
  int from = 0;
  int to = 0;
  WriteOutcome outcome{};
};

// What a policy may want to know beyond the questions.
class RunContext {
 public:
  virtual std::string_view scenario() const = 0;
  virtual uint64_t seed() const = 0;
  virtual Time now() const = 0;

  // As reports call them.
  virtual std::string name(GroupId group) const = 0;
  virtual std::string name(WorkloadId workload) const = 0;
  virtual std::string name(GroupId group, MachineId machine) const = 0;

 protected:
  ~RunContext() = default;
};

// An empty answer leaves the decision to the release that is modelled. Each run has its own policy object.
class Policy {
 public:
  virtual ~Policy() = default;

  // Called before the first question. `run` may be kept, and read during any later question.
  virtual void begin(const RunContext& /*run*/) {}

  // These two are asked when a controller starts.
  virtual std::optional<RemovalProtocol> removal_protocol() { return std::nullopt; }
  // Whether `upcoming` is asked with a group's live target and machines.
  virtual std::optional<bool> upcoming_reads_live() { return std::nullopt; }

  virtual std::optional<RemovalAnswer> removal(const RemovalQuestion& /*question*/) { return std::nullopt; }
  virtual std::optional<int> upcoming(const UpcomingQuestion& /*question*/) { return std::nullopt; }
  virtual std::optional<bool> starts_cooldown(const CooldownQuestion& /*question*/) { return std::nullopt; }
  virtual std::optional<int> existing_nodes(const ShrinkQuestion& /*question*/) { return std::nullopt; }
  virtual std::optional<bool> expected_to_register(const MissingInstanceQuestion& /*question*/) {
    return std::nullopt;
  }
  virtual std::optional<int> bound_replicas(const HpaBoundsQuestion& /*question*/) { return std::nullopt; }
  virtual std::optional<GroupId> expand(const ExpansionQuestion& /*question*/) { return std::nullopt; }
  virtual std::optional<std::vector<MachineId>> victims(const VictimsQuestion& /*question*/) {
    return std::nullopt;
  }
  virtual std::optional<int> scale_up(const ScaleUpQuestion& /*question*/) { return std::nullopt; }
  virtual std::optional<std::vector<MachineId>> scale_down(const ScaleDownQuestion& /*question*/) {
    return std::nullopt;
  }
  virtual std::optional<int> recommendation(const RecommendationQuestion& /*question*/) {
    return std::nullopt;
  }
  // Every layer is told.
  virtual void written(const TargetWritten& /*write*/) {}

  // The component lost its memory, and so must whatever the policy keeps for it.
  virtual void restarted(Component /*component*/) {}
};

// Makes the policy object of one run. It may be called from several threads at once.
using PolicyFactory = std::function<std::unique_ptr<Policy>()>;

struct NamedPolicy {
  std::string name;
  PolicyFactory make;
};

}  // namespace scalerace
