#include "models/autoscaler/repairs.h"

#include <algorithm>
#include <limits>

namespace scalerace::autoscaler {

bool Repairs::needed(Time now) const {
  return !registry_.cluster_healthy() || std::ranges::any_of(context_.groups, [&](GroupId group) {
    const Readiness& readiness = registry_.readiness(group);
    return readiness.long_unregistered() > 0 || !readiness.errored().empty() ||
           registry_.timed_out_increase(group) > 0 || registry_.lasting_shortfall(group, now) > 0;
  });
}

int Repairs::removable_unregistered(GroupId group) const {
  if (context_.flags.force_delete_unregistered) return std::numeric_limits<int>::max();
  return context_.provider(group).target(group) - context_.bounds(group).min;
}

// A placeholder has no name, so the policy is not asked about it.
std::vector<Instance> Repairs::permitted(GroupId group, ScaleDownReason reason,
                                         std::vector<Instance> instances) const {
  std::vector<ScaleDownCandidate> candidates;
  for (const Instance& one : instances) {
    if (one.machine.valid() && !context_.provider(group).departing(group, one.machine))
      candidates.push_back({one.machine});
  }
  const IdSet<MachineId> machines = permitted_to_go(context_, group, reason, std::move(candidates));
  std::erase_if(instances, [&](const Instance& one) {
    return one.machine.valid() ? !machines.contains(one.machine) : context_.protocol.keep_placeholders;
  });
  return instances;
}

// A failure here is only logged.
Task<> Repairs::cancel_timed_out_scale_ups(Loop loop) {
  if (!context_.release.timeout_cancels_request) co_return;
  for (const GroupId group : context_.groups) {
    const RemovalRequest request{
        group, SizeReason::kScaleUpTimedOut, loop.record, {}, registry_.timed_out_increase(group)};
    if (request.nameless > 0 && context_.provider(group).repairs_size())
      co_await request_removal(&context_, request);
  }
}

// Upstream: StaticAutoscaler.removeOldUnregisteredNodes.
Task<std::optional<LoopExit>> Repairs::remove_old_unregistered(Loop loop) {
  const Release& release = context_.release;
  bool removed = false;
  bool failed = false;
  for (const GroupId group : context_.groups) {
    if (failed || removable_unregistered(group) <= 0) continue;
    const std::vector<Instance> overdue =
        permitted(group, ScaleDownReason::kUnregistered, registry_.readiness(group).overdue(loop.now));
    for (auto next = overdue.begin();
         next != overdue.end() && removable_unregistered(group) > 0 && !failed;) {
      const auto count = release.batches_unregistered
                             ? std::min<ptrdiff_t>(overdue.end() - next, removable_unregistered(group))
                             : 1;
      const RemovalRequest request{group,       SizeReason::kUnregistered,
                                   loop.record, {next, next + count},
                                   0,           context_.flags.force_delete_unregistered};
      next = release.batches_unregistered ? overdue.end() : next + 1;
      const Outcome outcome = co_await request_removal(&context_, request);
      registry_.readiness(group).invalidate_instances();
      failed = outcome != Outcome::kOk;
      removed = removed || !failed;
    }
  }
  const bool exits =
      (removed && release.exits_after_unregistered) || (failed && release.exits_on_unregistered_error);
  if (exits) co_return LoopExit::kRemovedUnregistered;
  co_return std::nullopt;
}

// Upstream: StaticAutoscaler.deleteCreatedNodesWithErrors.
// No waiting, and no look at the minimum; the provider may refuse.
Task<std::optional<LoopExit>> Repairs::remove_errored(Loop loop) {
  bool removed = false;
  for (const GroupId group : context_.groups) {
    const RemovalRequest request{
        group,       SizeReason::kCreateError,
        loop.record, permitted(group, ScaleDownReason::kCreateError, registry_.readiness(group).errored()),
        0,           context_.flags.force_delete_failed};
    if (request.instances.empty()) continue;
    const Outcome outcome = co_await request_removal(&context_, request);
    registry_.readiness(group).invalidate_instances();
    removed = removed || outcome == Outcome::kOk || context_.release.refusal_passes_for_deletion;
  }
  if (removed && context_.release.recounts_after_create_errors) registry_.recount_upcoming(loop.now);
  if (removed && context_.release.exits_after_create_errors) co_return LoopExit::kRemovedErrored;
  co_return std::nullopt;
}

// Upstream: fixNodeGroupSize.
// One group's refusal ends the loop for every group.
Task<std::optional<LoopExit>> Repairs::fix_sizes(Loop loop) {
  std::optional<LoopExit> exit;
  for (const GroupId group : context_.groups) {
    const RemovalRequest request{
        group, SizeReason::kSizeRepair, loop.record, {}, registry_.lasting_shortfall(group, loop.now)};
    if (request.nameless == 0 || !context_.provider(group).repairs_size()) continue;
    const Outcome outcome = co_await request_removal(&context_, request);
    if (outcome != Outcome::kOk) co_return LoopExit::kSizeRepairFailed;
    exit = LoopExit::kSizeRepaired;
  }
  co_return exit;
}

}  // namespace scalerace::autoscaler
