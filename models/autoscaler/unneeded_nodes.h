#pragma once

#include <optional>
#include <vector>

#include "models/autoscaler/cooldowns.h"
#include "models/autoscaler/deletion_tracker.h"
#include "models/autoscaler/registry.h"
#include "models/autoscaler/removal_simulator.h"
#include "models/cluster/node_memo.h"

namespace scalerace::autoscaler {

// Which nodes could go, and since when.
class UnneededNodes {
 public:
  UnneededNodes(Context& context, const Registry& registry, const Cooldowns& cooldowns)
      : context_(context),
        registry_(registry),
        cooldowns_(cooldowns),
        simulator_(context),
        utilized_(context.view.table()) {}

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
    std::vector<MachineId> destinations;
  };
  // All that an update reads, besides the clock.
  struct Inputs {
    uint64_t view = 0;
    uint64_t registry = 0;
    uint64_t providers = 0;
    uint64_t budgets = 0;
    DeletionTracker deletions;

    bool operator==(const Inputs&) const = default;
  };

  Memory& memory(cluster::Slot slot) { return memories_[static_cast<size_t>(slot)]; }
  std::vector<cluster::Slot> find_candidates(Time now, const DeletionTracker& deletions);
  bool is_candidate(cluster::Slot slot, Time now, const DeletionTracker& deletions);
  std::optional<NodeVerdict> ineligible(cluster::Slot slot, Time now, const DeletionTracker& deletions);
  void simulate(std::vector<cluster::Slot> candidates, Loop& loop);
  size_t most_unneeded() const;
  void judge(cluster::Slot slot, NodeVerdict verdict, Time until = kNever, WorkloadId blocker = {});
  double utilization(cluster::Slot slot) const;
  Time removable_at(cluster::Slot slot, Time since) const;

  Context& context_;
  const Registry& registry_;
  const Cooldowns& cooldowns_;
  RemovalSimulator simulator_;
  std::vector<Memory> memories_;
  IdSet<MachineId> unneeded_;
  cluster::NodeMemo<bool> utilized_;  // those judged too full by their own pods, which most nodes are

  // An update that changed nothing would change nothing again, until an input does or a timer runs out.
  Inputs inputs_;
  Time settled_until_ = kLongAgo;
};

}  // namespace scalerace::autoscaler
