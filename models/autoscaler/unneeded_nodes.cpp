#include "models/autoscaler/unneeded_nodes.h"

#include <algorithm>
#include <map>

#include "models/autoscaler/decisions.h"

namespace scalerace::autoscaler {
namespace {

using cluster::Slot;

// An older taint no longer keeps a node from being chosen again.
constexpr Duration kTaintProtection = 5min;
constexpr size_t kLegacyDrainCandidates = 30;
constexpr size_t kLegacySearchPool = 50;

}  // namespace

void UnneededNodes::update(Loop& loop, const DeletionTracker& deletions) {
  cluster::ClusterSnapshot& table = context_.view.table();
  const size_t mark = table.trial_mark();
  // The providers can have moved on since the registry was updated, as after a scale-up in this loop.
  uint64_t providers = 0;
  for (const std::unique_ptr<NodeProvider>& one : context_.providers) providers += one->version();
  Inputs inputs{context_.view.version(), registry_.version(), providers,
                context_.cluster.workloads.budget_version(), deletions};
  const bool repeatable =
      mark == 0 && !context_.flags.delay_type_local && !context_.program.environment().skip_nothing;
  if (repeatable && loop.now < settled_until_ && inputs == inputs_) return;
  inputs_ = std::move(inputs);
  settled_until_ = repeatable ? kNever : kLongAgo;

  IdSet<MachineId> gone;
  for (const MachineId node : unneeded_) {
    if (context_.view.node(node) == nullptr) gone.insert(node);
  }
  for (const MachineId node : gone) unneeded_.erase(node);
  simulator_.begin_loop();
  simulate(find_candidates(loop.now, deletions), loop);
  if (simulator_.searched()) settled_until_ = kLongAgo;
  table.take_back_to(mark);
}

void UnneededNodes::clear() {
  for (const MachineId node : IdSet(unneeded_)) {
    if (context_.view.node(node) != nullptr)
      judge(context_.view.table().slot_of(node), NodeVerdict::kNotJudged);
  }
  unneeded_.clear();
}

std::vector<Slot> UnneededNodes::find_candidates(Time now, const DeletionTracker& deletions) {
  const cluster::ClusterSnapshot& table = context_.view.table();
  memories_.resize(static_cast<size_t>(table.slots()));
  std::vector<Slot> candidates;
  for (const GroupId group : context_.groups) {
    const bool at_minimum = context_.provider(group).target(group) <= context_.catalog.spec(group).min;
    const ScaleDownHeld cooling = cooldowns_.group_hold(group, now);
    const bool held = at_minimum || cooling.hold != ScaleDownHold::kNone;
    for (const MachineId node : context_.view.members(group)) {
      const Slot slot = table.slot_of(node);
      if (!held && utilized_.find(slot) != nullptr) continue;
      if (memory(slot).node != node) memory(slot) = {.node = node};
      if (at_minimum) {
        judge(slot, NodeVerdict::kAtMinimum);
      } else if (held) {
        judge(slot, NodeVerdict::kGroupCoolingDown, cooling.until);
      } else if (is_candidate(slot, now, deletions)) {
        candidates.push_back(slot);
      }
    }
  }
  return candidates;
}

// Judges the node if it is none.
bool UnneededNodes::is_candidate(Slot slot, Time now, const DeletionTracker& deletions) {
  if (now < memory(slot).recheck_at) {
    settled_until_ = std::min(settled_until_, memory(slot).recheck_at);
    return false;
  }
  const std::optional<NodeVerdict> verdict = ineligible(slot, now, deletions);
  if (!verdict) return true;
  judge(slot, *verdict);
  const bool lasting = verdict == NodeVerdict::kUtilized && !context_.view.table().has_guests(slot);
  if (lasting && !context_.program.environment().skip_nothing) utilized_.note(slot, true);
  return false;
}

std::optional<NodeVerdict> UnneededNodes::ineligible(Slot slot, Time now, const DeletionTracker& deletions) {
  const Node& node = context_.view.table()[slot].node;
  if (node.spec.tainted_since && now < *node.spec.tainted_since + kTaintProtection) {
    settled_until_ = std::min(settled_until_, *node.spec.tainted_since + kTaintProtection);
    return NodeVerdict::kBeingDeleted;
  }
  if (node.spec.scale_down_disabled) return NodeVerdict::kScaleDownDisabled;
  const GroupFlags& flags = context_.flags_of(node.group);
  const double threshold =
      context_.catalog.has_gpu(node.group) ? flags.gpu_utilization_threshold : flags.utilization_threshold;
  const double used = utilization(slot);
  if (context_.release.threshold_inclusive ? used > threshold : used >= threshold)
    return NodeVerdict::kUtilized;
  if (context_.release.actuator && deletions.contains(node.id)) return NodeVerdict::kBeingDeleted;
  const bool starting = registry_.census(node.group).bucket_of(node, now) == Bucket::kNotStarted;
  if ((starting && context_.release.hides_starting_nodes) || !context_.manages(node))
    return NodeVerdict::kNotJudged;
  return std::nullopt;
}

// The empty ones first, then those that were unneeded before, then the rest, up to the release's limits.
void UnneededNodes::simulate(std::vector<Slot> candidates, Loop& loop) {
  const bool planner = context_.release.planner;
  const auto is_empty = [&](Slot slot) { return simulator_.is_empty(slot); };
  const auto rest = std::ranges::stable_partition(candidates, is_empty).begin();
  std::stable_partition(rest, candidates.end(),
                        [&](Slot slot) { return memory(slot).verdict == NodeVerdict::kUnneeded; });
  const auto empty = static_cast<size_t>(rest - candidates.begin());
  const size_t most = planner ? most_unneeded() : empty + kLegacyDrainCandidates;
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
    if (const std::optional<Blocker> blocker = simulator_.simulate(slot, loop)) {
      node.recheck_at = loop.now + context_.flags.unremovable_recheck_timeout;
      settled_until_ = kLongAgo;
      judge(slot, blocker->verdict, node.recheck_at, blocker->workload);
      continue;
    }
    ++found;
    node.pods = static_cast<int>(simulator_.destinations().size());
    if (!planner) node.destinations = simulator_.destinations();
    if (!known) node.unneeded_since = loop.now;
    judge(slot, NodeVerdict::kUnneeded, removable_at(slot, node.unneeded_since));
  }
}

// The set grows by two batches in a loop, and holds no more than could go within one unneeded time.
size_t UnneededNodes::most_unneeded() const {
  const Flags& flags = context_.flags;
  const int64_t batch = deletion_parallelism(flags);
  const int64_t loops = std::max<int64_t>(1, flags.group.unneeded_time / flags.scan_interval);
  return static_cast<size_t>(std::min(unneeded_.size() + 2 * batch, batch * (loops + 1)));
}

void UnneededNodes::judge(Slot slot, NodeVerdict verdict, Time until, WorkloadId blocker) {
  Memory& node = memory(slot);
  if (node.verdict == verdict) return;
  node.verdict = verdict;
  utilized_.forget(slot);
  unneeded_.set(node.node, verdict == NodeVerdict::kUnneeded);
  settled_until_ = kLongAgo;
  const cluster::ClusterSnapshot::Entry& entry = context_.view.table()[slot];
  const auto percent = static_cast<int>(100 * utilization(slot));
  // An expired taint is the reason why a node is judged a second time.
  const RecordId cause = entry.node.spec.tainted_since ? entry.node.cause : RecordId{};
  node.record = context_.program.emit(
      NodeJudged{entry.node.group, node.node, verdict, blocker, percent, until}, {cause});
}

double UnneededNodes::utilization(Slot slot) const {
  const cluster::ClusterSnapshot& table = context_.view.table();
  const GroupId group = table.group(slot);
  Resources used = context_.catalog.allocatable(group);
  used -= table.free(slot);
  return context_.catalog.utilization(group, used, table[slot].daemons,
                                      context_.flags_of(group).ignore_daemonsets_utilization);
}

Time UnneededNodes::removable_at(Slot slot, Time since) const {
  const Node& node = context_.view.table()[slot].node;
  const GroupFlags& flags = context_.flags_of(node.group);
  return since + (node.status.ready ? flags.unneeded_time : flags.unready_time);
}

std::vector<Deletion> UnneededNodes::due(Loop& loop, const DeletionTracker& deletions) {
  std::vector<Deletion> ripe;
  for (const MachineId id : unneeded_) {
    const Slot slot = context_.view.table().slot_of(id);
    const Memory& node = memory(slot);
    if (loop.now > removable_at(slot, node.unneeded_since))
      ripe.push_back({id, context_.view.table().group(slot), node.pods, node.record});
  }
  loop.random.shuffle(ripe);
  std::ranges::stable_partition(ripe, [](const Deletion& one) { return !one.drains(); });

  std::map<GroupId, int> taken;
  std::erase_if(ripe, [&](const Deletion& one) {
    const int running = context_.release.counts_running_deletions ? deletions.in_group(one.group) : 0;
    const int left = context_.provider(one.group).target(one.group) - running - taken[one.group]++;
    return left <= context_.catalog.spec(one.group).min;
  });
  return ripe;
}

bool UnneededNodes::confirm_drain(MachineId node, Loop& loop) {
  const cluster::ClusterSnapshot& table = context_.view.table();
  settled_until_ = kLongAgo;
  if (simulator_.simulate(table.slot_of(node), loop)) return false;
  for (const MachineId other : IdSet(unneeded_)) {
    const std::vector<MachineId>& theirs = memory(table.slot_of(other)).destinations;
    if (other != node && std::ranges::find_first_of(theirs, simulator_.destinations()) != theirs.end()) {
      judge(table.slot_of(other), NodeVerdict::kNotJudged);
    }
  }
  return true;
}

}  // namespace scalerace::autoscaler
