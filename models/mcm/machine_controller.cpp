#include "models/api/work_queue.h"
#include "models/cluster/requests.h"
#include "models/mcm/machine_context.h"
#include "models/mcm/programs.h"

namespace scalerace::mcm {
namespace {

constexpr Duration kFailingProbePeriod = 6s;
constexpr Duration kOrphanPeriod = 15min;

class MachineController : public api::Controller {
 public:
  MachineController(api::Program& program, const Settings& settings, ControlPlane& plane,
                    cluster::Cluster& cluster)
      : context_(program, settings, plane, cluster),
        flags_(settings.machine_controller_flags),
        queue_(program.process, flags_.workers, [this](MachineId machine) { return work(machine, &queue_); }),
        deletions_(program.process, flags_.workers,
                   [this](MachineId machine) { return work(machine, &deletions_); }) {
    context_.machines.on_change([this](const Machine* before, const Machine* after) {
      if (after != nullptr && wakes(before, *after)) queue_for(*after).add(after->id);
    });
    context_.nodes.on_change([this](const Node* before, const Node* after) {
      const Machine* machine = context_.machines.find((after != nullptr ? after : before)->id);
      const bool conditions_changed =
          before == nullptr || after == nullptr || before->status != after->status;
      if (machine != nullptr && conditions_changed && !machine->deleted) queue_.add(machine->id);
    });
    Random random = program.random.stream("start");
    const bool restarted = program.restarted.valid();
    if (restarted)
      context_.machines.for_each([this](const Machine& machine) { queue_for(machine).add(machine.id); });
    program.process.spawn(
        probe_api_servers(restarted ? Duration{} : random.draw({0s, flags_.api_check_period})));
    program.process.spawn(collect_orphans(restarted ? Duration{} : random.draw({0s, kOrphanPeriod})));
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
    if (machine == nullptr || &queue_for(*machine) != queue) co_return;
    // A deletion waits for a creation that the other queue is still running.
    if (busy_.contains(id) || (frozen_ && !machine->deleted)) {
      queue->add_after(id, context_.release.short_retry);
      co_return;
    }
    if (machine->status.phase == MachinePhase::kFailed && !machine->deleted) co_return;
    busy_.insert(id);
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

  // Upstream: reconcileClusterMachineSafetyAPIServer. While an API server is out of reach, nodes only seem
  // unhealthy. So nothing but deletions goes on.
  Task<> probe_api_servers(Duration first) {
    Process& process = context_.program.process;
    Time failing_since = kNever;
    for (Duration wait = first;;
         wait = failing_since < kNever ? kFailingProbePeriod : flags_.api_check_period) {
      co_await process.sleep(wait);
      api::Response response = co_await context_.control.touch(kControlProbe);
      if (response.ok()) response = co_await context_.target.touch(kTargetProbe);
      failing_since = response.ok() ? kNever : std::min(failing_since, process.now());
      if (frozen_ && response.ok()) co_await restart_health_clocks();
      frozen_ = process.now() - failing_since > flags_.api_check_timeout;
    }
  }

  Task<> restart_health_clocks() {
    std::vector<Machine> unknown;
    context_.machines.for_each([&](const Machine& machine) {
      if (machine.status.phase == MachinePhase::kUnknown) unknown.push_back(machine);
    });
    for (const Machine& machine : unknown) {
      co_await context_.enter_phase(machine, MachinePhase::kRunning, {});
      queue_.add_after(machine.id, context_.release.short_retry);
    }
  }

  // Upstream: reconcileClusterMachineSafetyOrphanVMs. A pass over a stale cache can make a VM for a Machine
  // that is gone.
  Task<> collect_orphans(Duration first) {
    cluster::Cloud& cloud = context_.cluster.cloud;
    for (Duration wait = first;; wait = kOrphanPeriod) {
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
  IdSet<MachineId> busy_;
  bool frozen_ = false;
};

}  // namespace

std::unique_ptr<api::Controller> start_machine_controller(api::Program& program, const Settings& settings,
                                                          ControlPlane& plane, cluster::Cluster& cluster) {
  return std::make_unique<MachineController>(program, settings, plane, cluster);
}

}  // namespace scalerace::mcm
