#include "models/autoscaler/unneeded_nodes.h"

#include <algorithm>
#include <limits>
#include <map>

#include "models/autoscaler/eligibility.h"

namespace scalerace::autoscaler {
namespace {

using cluster::Slot;

constexpr size_t kLegacyDrainCandidates = 30;
constexpr size_t kLegacySearchPool = 50;

NodeVerdict verdict_for(BlockingReason reason) {
  switch (reason) {
    case BlockingReason::kMinReplicasReached: return NodeVerdict::kTooFewReplicas;
    case BlockingReason::kCustomController: return NodeVerdict::kCustomController;
    case BlockingReason::kNotReplicated: return NodeVerdict::kNotReplicated;
    case BlockingReason::kUnmovableKubeSystemPod: return NodeVerdict::kSystemPod;
    case BlockingReason::kNotSafeToEvictAnnotation: return NodeVerdict::kNotSafeToEvict;
    case BlockingReason::kLocalStorageRequested: return NodeVerdict::kLocalStorage;
    case BlockingReason::kNotEnoughPdb: return NodeVerdict::kDisruptionBudget;
    case BlockingReason::kNoPlaceToMovePods: break;
  }
  return NodeVerdict::kNoPlaceToMove;
}

}  // namespace

RemovalSimulator::Options UnneededNodes::simulator_options(const Release& release) {
  RemovalSimulator::Options options{.persist = release.planner, .random_start = !release.planner};
  if (release.simulation_drops_node) options.remnant = RemovalSimulator::Remnant::kNothing;
  if (release.simulation_taints_node) options.remnant = RemovalSimulator::Remnant::kTaintedDomain;
  return options;
}

// An update that changed nothing would change nothing again, so it is skipped until an input changes or a
// timer runs out. Simulated pending pods, the cooldowns of single groups and replica counts are not among the
// inputs.
void UnneededNodes::update(Loop& loop, const DeletionTracker& deletions) {
  shortest_interval_ = std::min(shortest_interval_, loop.now - std::exchange(updated_at_, loop.now));
  const bool cacheable = snapshot_.checkpoint() == 0 && !context_.flags.delay_type_local &&
                         context_.flags.min_replica_count == 0 && !undone_.any();
  if (cacheable && last_update_.reuse(inputs(deletions), loop.now)) return;
  update_cluster_state(loop, deletions);
  if (!cacheable || !simulator_.settled()) last_update_.invalidate();
  if (!last_update_.invalidated()) last_update_.expire_at(next_timer(loop.now));
}

UnneededNodes::Inputs UnneededNodes::inputs(const DeletionTracker& deletions) const {
  // The providers can have changed since the registry was updated, as after a scale-up in this loop.
  uint64_t providers = 0;
  for (const std::unique_ptr<NodeProvider>& one : context_.providers) providers += one->version();
  return {context_.view.version(),
          registry_.version(),
          providers,
          context_.cluster.workloads.budget_version(),
          most_unneeded(),
          deletions};
}

Time UnneededNodes::next_timer(Time now) const {
  Time next = kNever;
  const auto consider = [&](Time time) { next = time > now ? std::min(next, time) : next; };
  for (const Memory& node : memories_) consider(node.recheck_at);
  for (const MachineId node : context_.view.closed())
    consider(being_deleted_until(*context_.view.node(node)));
  for (const GroupId group : context_.groups) {
    for (const MachineId node : context_.view.irregular(group)) {
      for (const cluster::PodInfo& pod : snapshot_[snapshot_.slot_of(node)].pods)
        consider(simulator_.rules().long_terminating_at(pod) + 1us);
    }
  }
  return next;
}

// Upstream: Planner.UpdateClusterState, or in legacy releases ScaleDown.UpdateUnneededNodes.
void UnneededNodes::update_cluster_state(Loop& loop, const DeletionTracker& deletions) {
  const int unneeded_before = unneeded_.size();
  IdSet<MachineId> gone;
  for (const MachineId node : unneeded_) {
    if (context_.view.node(node) == nullptr) gone.insert(node);
  }
  for (const MachineId node : gone) unneeded_.erase(node);
  const size_t mark = snapshot_.checkpoint();
  simulator_.begin_loop(deletions.nodes());
  categorize(find_candidates(loop.now, deletions), unneeded_before, loop);
  snapshot_.revert_to(mark);
}

// Upstream: Planner.CleanUpUnneededNodes.
void UnneededNodes::clear() {
  for (const MachineId node : IdSet(unneeded_)) {
    if (context_.view.node(node) != nullptr) judge(snapshot_.slot_of(node), NodeVerdict::kNotJudged);
  }
  unneeded_.clear();
}

// Upstream: PreFilteringScaleDownNodeProcessor and ScaleDownCandidatesDelayProcessor.
std::vector<Slot> UnneededNodes::find_candidates(Time now, const DeletionTracker& deletions) {
  memories_.resize(static_cast<size_t>(snapshot_.slots()));
  std::vector<Slot> candidates;
  for (const GroupId group : context_.groups) {
    const bool at_minimum = context_.provider(group).target(group) <= context_.bounds(group).min;
    const ScaleDownHeld cooling = cooldowns_.group_hold(group, now);
    const bool held = at_minimum || cooling.hold != ScaleDownHold::kNone;
    for (const MachineId node : context_.view.members(group)) {
      const Slot slot = snapshot_.slot_of(node);
      if (!held && utilized_.contains(slot)) continue;
      if (memory(slot).node != node) memory(slot) = {.node = node};
      if (at_minimum) {
        judge(slot, NodeVerdict::kAtMinimum);
      } else if (held) {
        judge(slot, NodeVerdict::kGroupCoolingDown, cooling.until);
      } else if (is_eligible(slot, now, deletions)) {
        candidates.push_back(slot);
      }
    }
  }
  return candidates;
}

// Upstream: Checker.FilterOutUnremovable.
bool UnneededNodes::is_eligible(Slot slot, Time now, const DeletionTracker& deletions) {
  if (now < memory(slot).recheck_at) return false;
  std::optional<NodeVerdict> reason =
      unremovable_reason(context_, simulator_.rules(), registry_, deletions, slot, now);
  if (!reason && undone_.forbids_drain(snapshot_.group(slot), deletions) &&
      snapshot_[slot].node.status.ready && !simulator_.is_empty(slot, now))
    reason = NodeVerdict::kDrainUndone;
  if (reason) judge(slot, *reason);
  return !reason;
}

// Upstream: Planner.categorizeNodes.
// The empty ones first, and within each kind those that were unneeded before, up to the release's limits.
// Otherwise the order is that of a Go map.
void UnneededNodes::categorize(std::vector<Slot> candidates, int unneeded_before, Loop& loop) {
  loop.random.stream("candidates").shuffle(candidates);
  const bool planner = context_.release.planner;
  const auto is_empty = [&](Slot slot) { return simulator_.is_empty(slot, loop.now); };
  std::ranges::stable_partition(candidates,
                                [&](Slot slot) { return memory(slot).verdict == NodeVerdict::kUnneeded; });
  const auto rest = std::ranges::stable_partition(candidates, is_empty).begin();
  const auto empty = static_cast<size_t>(rest - candidates.begin());
  const size_t most = planner ? unneeded_nodes_limit(unneeded_before) : empty + kLegacyDrainCandidates;
  size_t searches =
      planner ? candidates.size()
              : empty + std::max(kLegacySearchPool, static_cast<size_t>(registry_.registered_nodes()) / 10);

  size_t found = 0;
  for (const Slot slot : candidates) {
    Memory& node = memory(slot);
    const bool known = node.verdict == NodeVerdict::kUnneeded;
    if ((found >= most && (planner || !known)) || (!known && searches == 0)) {
      judge(slot, NodeVerdict::kNotJudged);
      continue;
    }
    if (!known) --searches;
    if (const std::optional<BlockingPod> blocker = simulator_.simulate(slot, loop.now, loop.random)) {
      mark_unremovable(slot, *blocker, loop.now);
      continue;
    }
    ++found;
    node.pods = static_cast<int>(simulator_.destinations().size());
    node.risky = simulator_.risky();
    if (!planner) node.destinations = simulator_.destinations();
    if (!known) node.unneeded_since = loop.now;
    judge(slot, NodeVerdict::kUnneeded, removable_at(slot, node.unneeded_since));
  }
}

void UnneededNodes::mark_unremovable(Slot slot, const BlockingPod& blocker, Time now) {
  memory(slot).recheck_at = now + context_.flags.unremovable_recheck_timeout;
  last_update_.invalidate();
  judge(slot, verdict_for(blocker.reason), memory(slot).recheck_at, blocker.workload);
}

// As many as could go within one unneeded time, if all loops came as fast as the fastest two so far.
int64_t UnneededNodes::most_unneeded() const {
  const int64_t loops = context_.flags.group.unneeded_time / std::max<Duration>(shortest_interval_, 1us);
  return deletion_parallelism(context_.flags) *
         (std::clamp<int64_t>(loops, 1, std::numeric_limits<int>::max()) + 1);
}

// Upstream: Planner.unneededNodesLimit. The set grows by two batches in a loop.
size_t UnneededNodes::unneeded_nodes_limit(int unneeded_before) const {
  const int64_t batch = deletion_parallelism(context_.flags);
  return static_cast<size_t>(std::min(unneeded_before + 2 * batch, most_unneeded()));
}

void UnneededNodes::judge(Slot slot, NodeVerdict verdict, Time until, WorkloadId blocker) {
  utilized_.record(slot, verdict);
  Memory& node = memory(slot);
  if (node.verdict == verdict) return;
  node.verdict = verdict;
  node.held.reset();
  unneeded_.set(node.node, verdict == NodeVerdict::kUnneeded);
  last_update_.invalidate();
  node.record = record_verdict(slot, verdict, until, blocker);
}

RecordId UnneededNodes::record_verdict(Slot slot, NodeVerdict verdict, Time until, WorkloadId blocker) {
  const cluster::NodeInfo& info = snapshot_[slot];
  const auto percent = static_cast<int>(100 * utilization(context_, simulator_.rules(), slot, updated_at_));
  // An expired taint is the reason why a node is judged a second time.
  const RecordId cause = info.node.spec.tainted_since ? info.node.cause : RecordId{};
  return context_.program.emit(NodeJudged{info.node.group, info.node.id, verdict, blocker, percent, until},
                               {cause});
}

Time UnneededNodes::removable_at(Slot slot, Time since) const {
  const Node& node = snapshot_[slot].node;
  const GroupFlags& flags = context_.flags_of(node.group);
  return since + (node.status.ready ? flags.unneeded_time : flags.unready_time);
}

void UnneededNodes::hold(Slot slot, NodeVerdict why) {
  if (std::exchange(memory(slot).held, why) != why) record_verdict(slot, why);
}

bool UnneededNodes::awaits_completion(Slot slot, Time now) {
  const bool awaits = simulator_.rules().awaits_completion(snapshot_[slot].pods, now);
  if (awaits) hold(slot, NodeVerdict::kAwaitsCompletion);
  return awaits;
}

void UnneededNodes::drop_refused_by_policy(std::vector<Deletion>& removable, Time now) {
  std::map<GroupId, std::vector<ScaleDownCandidate>> by_group;
  for (const Deletion& one : removable) {
    const double used = utilization(context_, simulator_.rules(), snapshot_.slot_of(one.node), now);
    by_group[one.group].push_back({one.node, one.pods, used});
  }
  std::map<GroupId, IdSet<MachineId>> permitted;
  for (auto& [group, candidates] : by_group)
    permitted[group] = permitted_to_go(context_, group, ScaleDownReason::kUnneeded, std::move(candidates));
  std::erase_if(removable, [&](const Deletion& one) {
    const bool refused = !permitted[one.group].contains(one.node);
    if (refused) hold(snapshot_.slot_of(one.node), NodeVerdict::kHeldByPolicy);
    return refused;
  });
}

// Upstream: Nodes.RemovableAt and Planner.NodesToDelete.
std::vector<Deletion> UnneededNodes::due(Loop& loop, const DeletionTracker& deletions) {
  std::vector<Deletion> removable;
  for (const MachineId id : unneeded_) {
    const Slot slot = snapshot_.slot_of(id);
    ensure(slot != cluster::kNoSlot && memory(slot).verdict == NodeVerdict::kUnneeded,
           "only a node that is unneeded in this loop is removed");
    const Memory& node = memory(slot);
    const Time at = removable_at(slot, node.unneeded_since);
    if (loop.now > at || (at == node.unneeded_since && context_.release.zero_unneeded_time_is_instant))
      removable.push_back({id, snapshot_.group(slot), node.pods, node.record});
  }
  loop.random.shuffle(removable);
  std::ranges::stable_partition(removable, [](const Deletion& one) { return !one.drains(); });

  std::map<GroupId, int> taken;
  const auto left = [&](GroupId group) {
    const int running = context_.release.counts_running_deletions ? deletions.in_group(group) : 0;
    return context_.target(group) - running - taken[group];
  };
  std::erase_if(removable, [&](const Deletion& one) {
    if (left(one.group) <= size_bounds(context_.catalog.groups(), one.group, left).min) return true;
    ++taken[one.group];
    return false;
  });
  std::erase_if(removable, [&](const Deletion& one) {
    return awaits_completion(snapshot_.slot_of(one.node), loop.now);
  });
  drop_refused_by_policy(removable, loop.now);
  std::ranges::stable_partition(
      removable, [&](const Deletion& one) { return !memory(snapshot_.slot_of(one.node)).risky; });
  return removable;
}

bool UnneededNodes::confirm_drain(MachineId node, Loop& loop) {
  last_update_.invalidate();
  if (simulator_.simulate(snapshot_.slot_of(node), loop.now, loop.random)) return false;
  for (const MachineId other : IdSet(unneeded_)) {
    const std::vector<MachineId>& theirs = memory(snapshot_.slot_of(other)).destinations;
    if (other != node && std::ranges::find_first_of(theirs, simulator_.destinations()) != theirs.end()) {
      judge(snapshot_.slot_of(other), NodeVerdict::kNotJudged);
    }
  }
  return true;
}

}  // namespace scalerace::autoscaler
