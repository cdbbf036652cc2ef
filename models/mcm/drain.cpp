#include "models/cluster/requests.h"
#include "models/mcm/machine_context.h"
#include "sim/sync.h"

namespace scalerace::mcm {
namespace {

constexpr Duration kEvictionRetry = 20s;
constexpr Duration kPodPoll = 5s;
constexpr Duration kDeadNode = 5min;
// A pod on a node that has just died never finishes; the next attempt may find the node dead for long enough.
constexpr Duration kTerminationTimeout = 10min;

struct Drain {
  MachineContext* context;
  Origin origin;
  Time deadline;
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
  while (true) {
    const api::Response response =
        co_await cluster::evict_pod(context.target, context.cluster, pod, drain.origin, kNever);
    if (response.ok() || response.status == Status::kNotFound) break;
    if (response.status != Status::kRefused && response.status != Status::kThrottled) co_return false;
    // A budget that allows nothing while all its pods are healthy will never allow anything.
    const bool misconfigured =
        response.status == Status::kRefused && context.cluster.budgets.status(pod.workload).fully_healthy;
    if (misconfigured || process.now() >= drain.deadline) co_return false;
    co_await process.sleep(kEvictionRetry);
  }
  const Time deadline = std::min(drain.deadline, process.now() + kTerminationTimeout);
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

// Upstream: drainNode and RunDrain. It holds its worker from start to end.
Task<bool> drain(MachineContext* context, Machine machine) {
  const api::Reply<Node> node = co_await cordon_node(context, machine);
  if (!node.ok()) co_return node.status == Status::kNotFound;
  const api::Reply<std::vector<cluster::PodInfo>> pods =
      co_await cluster::list_evictable_pods(context->target, context->cluster, node.object);
  if (!pods.ok()) co_return false;

  const Time now = context->program.now();
  const Node::Status& status = node.object.status;
  Drain job{context,
            {kMachineController, {machine.cause}},
            *machine.deleted + context->flags_of(machine).drain_timeout};
  if (!status.ready) job.deadline = std::min(job.deadline, status.ready_changed + kDeadNode);
  std::vector<Task<bool>> removals;
  removals.reserve(pods.object.size());
  for (const cluster::PodInfo& pod : pods.object)
    removals.push_back(now > job.deadline ? force_delete(job, pod) : evict_and_wait(job, pod));
  co_return co_await when_all(&context->program.process, std::move(removals));
}

}  // namespace scalerace::mcm
