#include "models/api/work_queue.h"
#include "models/cluster/requests.h"
#include "models/mcm/machine_context.h"
#include "models/mcm/programs.h"

namespace scalerace::mcm {
namespace {

constexpr Duration kThawDelay = 30s;

class MachineController : public api::Controller {
 public:
  MachineController(api::Program& program, const Settings& settings, ControlPlane& plane,
                    cluster::Cluster& cluster)
      : context_(program, settings, plane, cluster),
        flags_(settings.machine_controller_flags),
        queue_(program.process, flags_.workers, [this](MachineId machine) { return work(machine, &queue_); }),
        deletions_(program.process, flags_.workers,
                   [this](MachineId machine) { return work(machine, &deletions_); }),
        deleted_nodes_(program.process, 1, [this](MachineId node) { return follow_node(node); }) {
    context_.machines.on_change([this](const Machine* before, const Machine* after) {
      if (after != nullptr && wakes(before, *after)) queue_for(*after).add(after->id);
    });
    context_.nodes.on_change([this](const Node* before, const Node* after) {
      const Machine* machine = context_.machines.find((after != nullptr ? after : before)->id);
      const bool conditions_changed =
          before == nullptr || after == nullptr || before->status != after->status;
      if (machine != nullptr && conditions_changed && !machine->deleted) queue_.add(machine->id);
      if (after != nullptr && after->spec.deleted) deleted_nodes_.add(after->id);
    });
    Random random = program.random.stream("start");
    const bool restarted = program.restarted.valid();
    if (restarted) {
      context_.machines.for_each([this](const Machine& machine) { queue_for(machine).add(machine.id); });
      context_.nodes.for_each([this](const Node& node) {
        if (node.spec.deleted) deleted_nodes_.add(node.id);
      });
    }
    program.process.spawn(
        probe_api_servers(restarted ? Duration{} : random.draw({0s, flags_.api_check_period})));
    program.process.spawn(collect_orphans(restarted ? Duration{} : random.draw({0s, flags_.orphan_period})));
  }

 private:
  // Upstream: updateMachine. Later releases ignore status and annotation writes.
  bool wakes(const Machine* before, const Machine& after) const {
    return before == nullptr || context_.release.wakes_on_any_write || before->deleted != after.deleted ||
           before->spec.has_provider_id != after.spec.has_provider_id;
  }

  api::WorkQueue<MachineId>& queue_for(const Machine& machine) {
    return machine.deleted && context_.release.separate_deletion_queue ? deletions_ : queue_;
  }

  // Upstream: reconcileClusterMachineKey.
  Task<> work(MachineId id, api::WorkQueue<MachineId>* queue) {
    const Machine* machine = context_.machines.find(id);
    if (machine == nullptr) co_return;
    // A deletion waits behind a creation that the other queue is still running.
    api::WorkQueue<MachineId>& right_queue = busy_.contains(id) ? queue_ : queue_for(*machine);
    if (&right_queue != queue) {
      right_queue.add(id);
      co_return;
    }
    if (frozen_ && !machine->deleted) {
      queue->add_after(id, MachineContext::kLongRetry);
      co_return;
    }
    if (machine->status.phase == MachinePhase::kFailed && !machine->deleted) co_return;
    if (queue == &queue_) busy_.insert(id);
    const Duration wait = co_await step(*machine);
    busy_.erase(id);
    if (wait != MachineContext::kIdle) queue->add_after(id, wait);
  }

  // Upstream: reconcileClusterMachine.
  Task<Duration> step(const Machine& machine) {
    if (machine.deleted) return delete_step(&context_, machine);
    const MachinePhase phase = machine.status.phase;
    if (phase == MachinePhase::kNew || phase == MachinePhase::kCrashLoopBackOff)
      return create_step(&context_, machine);
    return health_step(&context_, machine);
  }

  // Upstream: triggerMachineDeletion.
  Task<> follow_node(MachineId id) {
    const Machine* machine = context_.machines.find(id);
    const Node* node = context_.nodes.find(id);
    if (machine == nullptr || machine->deleted || node == nullptr) co_return;
    const Origin origin{
        .actor = kMachineController, .causes = {node->cause}, .deletion_reason = DeletionReason::kFailed};
    const auto remove = [plane = &context_.plane, id, origin] { return plane->delete_machine(id, origin); };
    const api::Call call{Resource::kMachines, Method::kDelete, machine->group};
    const api::Response response = co_await context_.control.command(call, remove);
    if (!response.ok()) deleted_nodes_.add_after(id, context_.release.short_retry);
  }

  // Upstream: reconcileClusterMachineSafetyAPIServer. While an API server is out of reach, nodes only seem
  // unhealthy. So nothing but deletions goes on. Only a thaw forgets the first failure, so after one short
  // outage the next failed probe freezes it.
  Task<> probe_api_servers(Duration first) {
    Process& process = context_.program.process;
    Time first_failure = kNever;
    for (Duration wait = first;;) {
      co_await process.sleep(wait);
      api::Response response = co_await context_.control.touch(kControlProbe);
      if (response.ok()) response = co_await context_.target.touch(kTargetProbe);
      wait = flags_.api_check_period;
      if (frozen_ && response.ok()) {
        co_await thaw();
        first_failure = kNever;
      } else if (!frozen_ && !response.ok()) {
        first_failure = std::min(first_failure, process.now());
        frozen_ = process.now() - first_failure > flags_.api_check_timeout;
        wait = flags_.api_check_timeout / 5;
      }
    }
  }

  // Unknown machines become Running, which restarts their health clocks.
  Task<> thaw() {
    std::vector<Machine> waiting;
    context_.machines.for_each([&](const Machine& machine) {
      const Node* node = context_.nodes.find(machine.id);
      const bool idle =
          machine.status.phase == MachinePhase::kRunning && node != nullptr && node->status.ready;
      if (!idle) waiting.push_back(machine);
    });
    for (const Machine& machine : waiting) {
      if (machine.status.phase == MachinePhase::kUnknown)
        co_await context_.enter_phase(machine, MachinePhase::kRunning, {});
      queue_.add_after(machine.id, kThawDelay);
    }
    frozen_ = false;
  }

  // Upstream: reconcileClusterMachineSafetyOrphanVMs. A pass over a stale cache can make a VM for a Machine
  // that is gone.
  Task<> collect_orphans(Duration first) {
    cluster::Cloud& cloud = context_.cluster.cloud;
    for (Duration wait = first;; wait = flags_.orphan_period) {
      co_await context_.program.process.sleep(wait);
      for (const GroupId group : context_.plane.groups_by_name()) {
        const IdSet<MachineId> instances = cloud.instances(group);
        for (const MachineId id : instances) {
          if (context_.machines.find(id) == nullptr) co_await collect(id, group);
        }
      }
    }
  }

  Task<> collect(MachineId id, GroupId group) {
    const api::Reply<Machine> read = co_await context_.control.get(context_.plane.machines, id, group);
    if (read.status != Status::kNotFound) co_return;
    context_.cluster.cloud.terminate(id, read.record);
    const Origin origin{kMachineController};
    co_await cluster::delete_node(context_.target, context_.cluster, id, group, origin);
  }

  static constexpr api::Call kControlProbe{Resource::kMachines, Method::kGet};
  static constexpr api::Call kTargetProbe{Resource::kNodes, Method::kGet};

  MachineContext context_;
  const MachineControllerFlags& flags_;
  api::WorkQueue<MachineId> queue_;
  api::WorkQueue<MachineId> deletions_;
  api::WorkQueue<MachineId> deleted_nodes_;
  IdSet<MachineId> busy_;  // in a pass of `queue_`
  bool frozen_ = false;
};

}  // namespace

std::unique_ptr<api::Controller> start_machine_controller(api::Program& program, const Settings& settings,
                                                          ControlPlane& plane, cluster::Cluster& cluster) {
  return std::make_unique<MachineController>(program, settings, plane, cluster);
}

}  // namespace scalerace::mcm
