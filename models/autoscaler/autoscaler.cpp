#include "models/autoscaler/autoscaler.h"

#include <algorithm>

#include "models/autoscaler/repairs.h"
#include "models/autoscaler/scale_down.h"
#include "models/autoscaler/scale_up.h"
#include "models/autoscaler/taints.h"
#include "sim/sync.h"

namespace scalerace::autoscaler {
namespace {

constexpr Duration kInstanceListRefresh = 2min;

// At time 0 the process is somewhere in the pause before its first loop.
Time start_time(const api::Program& program, const Settings& settings) {
  if (program.restarted.valid()) return program.now();
  const Duration scan = settings.flags.scan_interval;
  return settings.first_loop.value_or(program.random.stream("first loop").draw({1us, scan})) - scan;
}

class Autoscaler : public api::Controller {
 public:
  Autoscaler(api::Program& program, World& world, const Settings& settings)
      : started_(start_time(program, settings)),
        context_(program, world, started_),
        registry_(context_),
        templates_(context_, registry_),
        repairs_(context_, registry_),
        verdicts_(context_),
        pending_(context_, registry_, templates_, verdicts_),
        scale_up_(context_, registry_, templates_, verdicts_),
        cooldowns_(context_, started_),
        scale_down_(context_, registry_, cooldowns_),
        pause_(program.process) {
    // Upstream: isRecentUnschedulablePod.
    context_.view.on_unschedulable([this](const Pod& pod) {
      if (context_.flags.frequent_loops && context_.program.now() - pod.created <= 10s) pause_.ring();
    });
    program.process.spawn(refresh_instance_lists());
    program.process.spawn(run());
  }

 private:
  Task<> refresh_instance_lists() {
    for (Time next = started_;; next = std::max(next + kInstanceListRefresh, context_.program.now() + 1s)) {
      co_await context_.program.process.sleep_until(next);
      registry_.refresh_instance_lists();
    }
  }

  // The pause comes between loops, so the period is the scan interval plus a loop's length.
  Task<> run() {
    api::Program& program = context_.program;
    const Random loops = program.random.stream("loops");
    co_await program.process.sleep_until(started_ + context_.flags.scan_interval);
    context_.view.take_snapshot();
    co_await clean_hard_taints(&context_);
    for (int number = 1;; ++number) {
      context_.view.take_snapshot();
      const Loop loop{program.now(), program.emit(LoopStarted{number}),
                      loops.stream(static_cast<uint64_t>(number))};
      const bool was_productive = std::exchange(productive_, false);

      const LoopExit exit = co_await run_once(loop);
      context_.view.snapshot().revert_to(0);
      program.emit(LoopEnded{loop.record, exit}, {loop.record});
      co_await context_.client.touch(kReadStatus);
      co_await context_.client.touch(kWriteStatus);
      // Upstream: LoopTrigger.Wait. An immediate loop uses up the trigger of a new unschedulable pod too.
      const bool at_once = context_.flags.frequent_loops &&
                           (productive_ || (was_productive && context_.release.two_immediate_loops));
      const Duration pause = at_once ? 0s : context_.flags.scan_interval;
      co_await pause_.sleep_until(program.now() + pause);
    }
  }

  // Upstream: StaticAutoscaler.RunOnce.
  Task<LoopExit> run_once(Loop loop) {
    if (!context_.flags.scale_up_from_zero && !any_ready_node()) {
      scale_down_.forget_unneeded();
      co_return LoopExit::kNoReadyNodes;
    }
    const DeletionTracker deletions = scale_down_.tracker();
    for (const std::unique_ptr<NodeProvider>& provider : context_.providers) {
      const bool refreshed = co_await provider->refresh();
      if (!refreshed) co_return LoopExit::kRefreshFailed;
      if (provider->fails_on_a_node()) co_return LoopExit::kUnlistedNode;
    }
    if (context_.protocol.lift_stray_taints) co_await lift_stray_taints(&context_, deletions);
    templates_.update(loop);
    registry_.update(loop.now);
    if (repairs_.needed(loop.now)) {
      const std::optional<LoopExit> exit = co_await repair(loop);
      if (exit) co_return *exit;
    }

    const Demand demand = pending_.filter(loop, deletions.draining());
    LoopExit exit = LoopExit::kCompleted;
    if (!demand.needs.empty() && !demand.all_new) {
      const ScaleUpResult result = co_await scale_up_.for_pods(loop, demand.needs);
      exit = after_scale_up(result, loop.now, demand.needs);
      if (exit != LoopExit::kCompleted && context_.release.exits_after_scale_up) co_return exit;
    }

    const bool forbidden =
        demand.all_new || (demand.some_fitted && context_.release.fitting_pod_blocks_scale_down);
    const Actuator::Started started = co_await scale_down_.run(loop, &deletions, forbidden);
    productive_ = productive_ || (started.nodes > 0 && !started.failed);
    if (started.failed) co_return LoopExit::kScaleDownFailed;

    if (context_.flags.enforce_min_size) {
      const ScaleUpResult result = co_await scale_up_.to_minimum(loop);
      if (exit == LoopExit::kCompleted) exit = after_scale_up(result, loop.now);
    }
    co_return exit;
  }

  Task<std::optional<LoopExit>> repair(Loop loop) {
    co_await repairs_.cancel_timed_out_scale_ups(loop);
    std::optional<LoopExit> exit = co_await repairs_.remove_old_unregistered(loop);
    if (exit) co_return exit;
    if (!registry_.cluster_healthy()) {
      scale_down_.forget_unneeded();
      co_return LoopExit::kClusterUnhealthy;
    }
    exit = co_await repairs_.remove_errored(loop);
    if (!exit) exit = co_await repairs_.fix_sizes(loop);
    co_return exit;
  }

  LoopExit after_scale_up(const ScaleUpResult& result, Time now, const std::vector<Need>& needs = {}) {
    if (!result.raised.empty()) scale_down_.scaled_up(needs, now);
    if (result.failed) return LoopExit::kScaleUpFailed;
    for (const GroupId group : result.raised) cooldowns_.scaled_up(group, now);
    productive_ = productive_ || !result.raised.empty();
    return result.raised.empty() ? LoopExit::kCompleted : LoopExit::kScaledUp;
  }

  bool any_ready_node() {
    const cluster::ClusterSnapshot& snapshot = context_.view.snapshot();
    for (cluster::Slot slot = 0; slot < snapshot.slots(); ++slot) {
      if (snapshot[slot].present && snapshot[slot].node.status.ready && !snapshot[slot].node.spec.cordoned)
        return true;
    }
    return false;
  }

  static constexpr api::Call kReadStatus{Resource::kConfigMaps, Method::kGet};
  static constexpr api::Call kWriteStatus{Resource::kConfigMaps, Method::kUpdate};

  Time started_;
  Context context_;
  ClusterStateRegistry registry_;
  Templates templates_;
  Repairs repairs_;
  PendingVerdicts verdicts_;
  PendingPods pending_;
  ScaleUp scale_up_;
  Cooldowns cooldowns_;
  ScaleDown scale_down_;
  Alarm pause_;
  bool productive_ = false;  // this loop raised a target or started a deletion
};

}  // namespace

std::unique_ptr<api::Controller> start(api::Program& program, World& world) {
  return std::make_unique<Autoscaler>(program, world, world.spec.settings.get<Settings>());
}

}  // namespace scalerace::autoscaler
