#pragma once

#include <vector>

#include "models/autoscaler/cluster_state_registry.h"
#include "models/autoscaler/cooldowns.h"
#include "models/autoscaler/deletion_tracker.h"
#include "models/autoscaler/result_cache.h"
#include "models/autoscaler/undone_drains.h"
#include "models/cluster/node_memo.h"
#include "models/common/removal_simulator.h"

namespace scalerace::autoscaler {

// A cache of the nodes whose own pods keep them above the utilization threshold. Most nodes are like that,
// and need no second look until they or their pods change.
class UtilizedNodes {
 public:
  UtilizedNodes(const cluster::ClusterSnapshot& snapshot, bool skip_nothing)
      : snapshot_(snapshot), memo_(snapshot, skip_nothing) {}

  bool contains(cluster::Slot slot) const { return memo_.find(slot) != nullptr; }
  void record(cluster::Slot slot, NodeVerdict verdict) {
    memo_.forget(slot);
    // The pods of an unready node can stop counting as time passes.
    if (verdict == NodeVerdict::kUtilized && !snapshot_.has_simulated_pods(slot) &&
        snapshot_[slot].node.status.ready)
      memo_.note(slot, true);
  }

 private:
  const cluster::ClusterSnapshot& snapshot_;
  cluster::NodeMemo<bool> memo_;
};

// Upstream: planner.Planner and unneeded.Nodes.
// It finds which nodes could be removed, and remembers since when.
class UnneededNodes {
 public:
  UnneededNodes(Context& context, const ClusterStateRegistry& registry, const Cooldowns& cooldowns,
                const UndoneDrains& undone)
      : context_(context),
        registry_(registry),
        cooldowns_(cooldowns),
        undone_(undone),
        snapshot_(context.view.snapshot()),
        simulator_(snapshot_, context.drain_rules(), simulator_options(context.release)),
        utilized_(snapshot_, context.program.environment().skip_nothing),
        last_update_(context.program.environment().skip_nothing),
        shortest_interval_(context.flags.group.unneeded_time) {}

  // Judges every node again. One that fails, or is no candidate, loses its timer.
  void update(Loop& loop, const DeletionTracker& deletions);
  void clear();

  const IdSet<MachineId>& nodes() const { return unneeded_; }
  // Those whose timers have run out and whose groups can spare them, the empty ones first.
  std::vector<Deletion> due(Loop& loop, const DeletionTracker& deletions);

  // Legacy releases simulate their one drain again, and then restart the timer of every node that was
  // simulated onto one of its destinations.
  bool confirm_drain(MachineId node, Loop& loop);

 private:
  // What is remembered of the node in one slot of the snapshot.
  struct Memory {
    MachineId node;
    NodeVerdict verdict = NodeVerdict::kNotJudged;
    RecordId record;
    Time unneeded_since{};
    Time recheck_at = kLongAgo;
    int pods = 0;
    bool risky = false;               // a budget does not allow all of its pods to be evicted at once
    std::optional<NodeVerdict> held;  // why it is kept though it is due, once that has been recorded
    std::vector<MachineId> destinations;
  };
  // All that an update reads, besides the clock.
  struct Inputs {
    uint64_t view = 0;
    uint64_t registry = 0;
    uint64_t providers = 0;
    uint64_t budgets = 0;
    int64_t most_unneeded = 0;
    DeletionTracker deletions;

    bool operator==(const Inputs&) const = default;
  };

  static RemovalSimulator::Options simulator_options(const Release& release);
  Memory& memory(cluster::Slot slot) { return memories_[static_cast<size_t>(slot)]; }
  Inputs inputs(const DeletionTracker& deletions) const;
  Time next_timer(Time now) const;
  void update_cluster_state(Loop& loop, const DeletionTracker& deletions);
  std::vector<cluster::Slot> find_candidates(Time now, const DeletionTracker& deletions);
  bool is_eligible(cluster::Slot slot, Time now, const DeletionTracker& deletions);
  void categorize(std::vector<cluster::Slot> candidates, int unneeded_before, Loop& loop);
  void mark_unremovable(cluster::Slot slot, const BlockingPod& blocker, Time now);
  int64_t most_unneeded() const;
  size_t unneeded_nodes_limit(int unneeded_before) const;
  void judge(cluster::Slot slot, NodeVerdict verdict, Time until = kNever, WorkloadId blocker = {});
  RecordId record_verdict(cluster::Slot slot, NodeVerdict verdict, Time until = kNever,
                          WorkloadId blocker = {});
  Time removable_at(cluster::Slot slot, Time since) const;
  void hold(cluster::Slot slot, NodeVerdict why);
  bool awaits_completion(cluster::Slot slot, Time now);
  void drop_refused_by_policy(std::vector<Deletion>& removable, Time now);

  Context& context_;
  const ClusterStateRegistry& registry_;
  const Cooldowns& cooldowns_;
  const UndoneDrains& undone_;
  cluster::ClusterSnapshot& snapshot_;
  RemovalSimulator simulator_;
  std::vector<Memory> memories_;
  IdSet<MachineId> unneeded_;
  UtilizedNodes utilized_;
  ResultCache<Inputs> last_update_;
  Time updated_at_ = kLongAgo;
  Duration shortest_interval_;  // between two updates
};

}  // namespace scalerace::autoscaler
