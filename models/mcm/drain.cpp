#include "models/cluster/requests.h"
#include "models/mcm/machine_context.h"
#include "sim/sync.h"

namespace scalerace::mcm {
namespace {

constexpr Duration kEvictionRetry = 20s;
constexpr Duration kPodPoll = 5s;
constexpr Duration kDeadNode = 5min;
constexpr Duration kBufferPeriod = 30s;

struct Drain {
  MachineContext* context;
  Origin origin;
  Duration timeout;
  int attempts;  // at evicting a pod, before it is deleted by force
};

// Upstream: deletePod.
Task<bool> force_delete(Drain drain, cluster::PodInfo pod) {
  const api::Response response =
      co_await cluster::force_delete_pod(drain.context->target, drain.context->cluster, pod, drain.origin);
  co_return response.ok();
}

// Upstream: evictPodWithoutPVInternal and waitForDelete.
Task<bool> evict_and_wait(Drain drain, cluster::PodInfo pod) {
  MachineContext& context = *drain.context;
  Process& process = context.program.process;
  for (int attempt = 0;; ++attempt) {
    if (attempt == drain.attempts) co_return co_await force_delete(drain, pod);
    const api::Response response =
        co_await cluster::evict_pod(context.target, context.cluster, pod, drain.origin, kNever);
    if (response.ok() || response.status == Status::kNotFound) break;
    if (response.status != Status::kRefused && response.status != Status::kThrottled) co_return false;
    // A budget that allows nothing while all its pods are healthy will never allow anything.
    if (response.status == Status::kRefused && context.cluster.budgets.status(pod.workload).fully_healthy)
      co_return false;
    co_await process.sleep(kEvictionRetry);
  }
  // A pod on a silent node never finishes.
  const Duration grace = context.program.environment().catalog.spec(pod.workload).grace_period();
  const Time deadline = process.now() + std::min(grace, drain.timeout) + kBufferPeriod;
  while (true) {
    const api::Response response = co_await cluster::look_for_pod(context.target, context.cluster, pod);
    if (!response.ok()) co_return response.status == Status::kNotFound;
    if (process.now() >= deadline) co_return false;
    co_await process.sleep(kPodPoll);
  }
}

// Upstream: UpdateNodeTerminationCondition and RunCordonOrUncordon. Sets the node's Terminating condition,
// then cordons it. Returns the node, or why not.
Task<api::Reply<Node>> cordon_node(MachineContext* context, Machine machine) {
  api::Store<Node>& nodes = context->cluster.nodes.store();
  api::Reply<Node> node = co_await context->target.get(nodes, machine.id, machine.group);
  if (!node.ok()) co_return node;
  const api::Call condition{Resource::kNodes, Method::kUpdateStatus, machine.group};
  const api::Response response = co_await context->target.touch(condition);
  node.status = response.status;
  if (node.ok()) node = co_await context->target.get(nodes, machine.id, machine.group);
  if (!node.ok() || std::exchange(node.object.spec.cordoned, true)) co_return node;
  const Origin origin{kMachineController, {machine.cause}};
  node = co_await context->target.update(nodes, node.object, origin);
  co_return node;
}

}  // namespace

// Upstream: drainNode and RunDrain. It holds its worker from start to end. A forced drain cannot fail.
Task<bool> drain(MachineContext* context, Machine machine) {
  const GroupFlags& flags = context->flags_of(machine);
  const Time now = context->program.now();
  const bool dead = now - machine.status.unready_since > kDeadNode;
  if (dead && context->release.skips_drain_of_dead_node) co_return true;
  const bool forced = dead || now - *machine.deleted > flags.drain_timeout;

  const api::Reply<Node> node = co_await cordon_node(context, machine);
  if (!node.ok()) co_return forced || node.status == Status::kNotFound;
  const api::Reply<std::vector<cluster::PodInfo>> pods =
      co_await cluster::list_evictable_pods(context->target, context->cluster, node.object);
  if (!pods.ok()) co_return forced;

  const int attempts =
      std::min(flags.max_evict_retries, static_cast<int>(flags.drain_timeout / kEvictionRetry));
  const Drain job{context, {kMachineController, {machine.cause}}, flags.drain_timeout, forced ? 0 : attempts};
  std::vector<Task<bool>> removals;
  removals.reserve(pods.object.size());
  for (const cluster::PodInfo& pod : pods.object) removals.push_back(evict_and_wait(job, pod));
  const bool drained = co_await when_all(&context->program.process, std::move(removals));
  co_return drained || forced;
}

}  // namespace scalerace::mcm
