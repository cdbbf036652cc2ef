#include "models/asg/provider.h"

#include <algorithm>
#include <iterator>

namespace scalerace::asg {
namespace {

constexpr Duration kCacheLife = 60s;
constexpr int kGroupsInPage = 100;

}  // namespace

AsgProvider::AsgProvider(const ProviderHost& host, AutoScalingGroups& aws)
    : NodeProvider(host),
      host_(host),
      aws_(aws),
      latency_(host.program.random.stream("aws")),
      retryer_(host.program, aws.bucket(), release_.sdk_version_2),
      groups_(host.program.environment().catalog.groups().size()),
      read_at_(host.started) {
  const auto own = std::ranges::count(host.program.environment().catalog.groups(), Provider(kProvider),
                                      &NodeGroupSpec::provider);
  pages_ = (static_cast<int>(own) + kGroupsInPage - 1) / kGroupsInPage;
  for (size_t index = 0; index < groups_.size(); ++index)
    read_group(GroupId::at(index), aws.describe(GroupId::at(index)), release_.unfulfillable);
}

// A call to AWS takes as long as one to the API server, and no api-fault touches it.
Process::Sleep AsgProvider::one_way() {
  return host_.program.process.sleep(latency_.draw(host_.program.server.settings().latency) / 2);
}

// The way there. It tells whether AWS took the call; if not, the way back has passed too.
Task<bool> AsgProvider::send(Operation operation, GroupId group) {
  co_await one_way();
  const bool taken = co_await retryer_.get_through(operation, group);
  if (!taken) co_await one_way();
  co_return taken;
}

int AsgProvider::placeholders_of(const Description& described) const {
  return release_.placeholders ? std::max(0, described.desired - described.instances.size()) : 0;
}

// Upstream: createPlaceholdersForDesiredNonStartedInstances and isNodeGroupAvailable.
void AsgProvider::read_group(GroupId group, const Description& described, bool with_activities) {
  Cached& cached = of(group);
  const int placeholders = placeholders_of(described);
  const Time failed = described.last_failure;
  const bool unfulfillable = with_activities && failed > kLongAgo && failed >= cached.last_write;
  if (described == cached.described && placeholders == cached.placeholders &&
      unfulfillable == cached.unfulfillable)
    return;
  cached = {described, placeholders, unfulfillable, cached.last_write};
  note_change(group);
}

// Upstream: AwsManager.forceRefresh and asgCache.regenerate. Its calls count as one round trip.
Task<bool> AsgProvider::reread() {
  bool taken = co_await send(Operation::kDescribeGroups, {});
  for (int page = 1; taken && page < pages_; ++page)
    taken = co_await retryer_.get_through(Operation::kDescribeGroups, {});
  if (!taken) co_return false;
  for (size_t index = 0; index < groups_.size(); ++index) {
    const GroupId group = GroupId::at(index);
    bool with_activities = release_.unfulfillable;
    if (with_activities && placeholders_of(aws_.describe(group)) > 0)
      with_activities = co_await retryer_.get_through(Operation::kDescribeActivities, group);
    read_group(group, aws_.describe(group), with_activities);
  }
  co_await one_way();
  read_at_ = host_.program.now();
  co_return true;
}

// Upstream: AwsManager.Refresh.
Task<bool> AsgProvider::refresh() {
  if (!host_.reads_live && host_.program.now() < read_at_ + kCacheLife) co_return true;
  co_return co_await reread();
}

// AWS does not know of nodes, so readiness is taken from the autoscaler's cache.
GroupStatus AsgProvider::status(GroupId group) const {
  GroupStatus status;
  for (const MachineId instance : of(group).described.instances) {
    if (marked(group, instance)) continue;
    ++status.replicas;
    const Node* node = host_.nodes.find(instance);
    if (node != nullptr && node->status.ready) ++status.ready_replicas;
  }
  return status;
}

// Upstream: AwsNodeGroup.Nodes. Only an unfulfillable placeholder has a status.
std::vector<Instance> AsgProvider::instances(GroupId group) const {
  const Cached& cached = of(group);
  std::vector<Instance> listed;
  for (const MachineId instance : cached.described.instances)
    listed.push_back({.machine = instance, .cause = cached.described.cause});
  for (int index = 0; index < cached.placeholders; ++index) {
    const RecordId cause = cached.unfulfillable ? cached.described.failure : cached.described.cause;
    listed.push_back({{},
                      cached.described.instances.size() + index,
                      cached.unfulfillable,
                      cached.unfulfillable,
                      cause,
                      cached.described.last_failure});
  }
  return listed;
}

// Upstream: asgCache.FindForInstance.
bool AsgProvider::knows(GroupId group, const Instance& instance) const {
  const Cached& cached = of(group);
  if (instance.machine.valid()) return cached.described.instances.contains(instance.machine);
  const int index = instance.placeholder - cached.described.instances.size();
  return index >= 0 && index < cached.placeholders;
}

std::vector<MachineId> AsgProvider::irregular(GroupId group, const IdSet<MachineId>& nodes) const {
  const Description& described = of(group).described;
  std::vector<MachineId> found = nodes.without(described.instances);
  std::ranges::set_intersection(nodes, described.terminating, std::back_inserter(found));
  return found;
}

// AWS has no conditional write, and so no conflict.
void AsgProvider::tell_policy(GroupId group, int to, bool done) const {
  host_.program.environment().policy.written(
      {group, target(group), to, done ? WriteOutcome::kOk : WriteOutcome::kUnknown});
}

// Upstream: asgCache.setAsgSizeNoLock.
Task<Outcome> AsgProvider::set_desired(GroupId group, int desired, Origin origin) {
  const Time began = host_.program.now();
  const bool taken = co_await send(Operation::kSetDesiredCapacity, group);
  const bool accepted = taken && aws_.set_desired(group, desired, origin);
  const RecordId cause = aws_.describe(group).cause;
  if (taken) co_await one_way();
  tell_policy(group, desired, accepted);
  if (!accepted) co_return taken ? Outcome::kRejected : Outcome::kApiError;
  Cached& cached = of(group);
  cached.described.desired = desired;
  cached.described.cause = cause;
  cached.last_write = began;
  note_change(group);
  co_return Outcome::kOk;
}

// Upstream: AwsNodeGroup.IncreaseSize.
Task<Outcome> AsgProvider::increase_size(GroupId group, int delta, Origin origin) {
  if (target(group) + delta > host_.program.environment().catalog.spec(group).max + raised_max(group))
    co_return Outcome::kAboveMaximum;
  co_return co_await set_desired(group, target(group) + delta, origin);
}

// Upstream: AwsNodeGroup.DecreaseTargetSize. After a refresh the list is never shorter than the target, so
// with placeholders counted this always fails.
Task<Outcome> AsgProvider::decrease_target_size(GroupId group, int delta, Origin origin) {
  const Cached& cached = of(group);
  const ShrinkQuestion question{group, cached.described.instances.size(), cached.placeholders,
                                cached.unfulfillable ? cached.placeholders : 0};
  const int existing = host_.program.environment().policy.existing_nodes(question).value_or(
      question.instances + question.placeholders);
  if (target(group) - delta < existing) co_return Outcome::kWouldDeleteNodes;
  co_return co_await set_desired(group, target(group) - delta, origin);
}

// Upstream: AwsNodeGroup.DeleteNodes and AwsManager.DeleteInstances.
Task<Outcome> AsgProvider::delete_nodes(GroupId group, std::vector<Instance> instances, Origin origin) {
  if (target(group) <= host_.program.environment().catalog.spec(group).min) co_return Outcome::kAtMinimum;
  const auto placeholders =
      std::ranges::count_if(instances, [](const Instance& one) { return !one.machine.valid(); });
  Outcome outcome = Outcome::kOk;
  if (placeholders > 0) outcome = co_await drop_placeholders(group, static_cast<int>(placeholders), origin);
  for (const Instance& instance : instances) {
    if (outcome == Outcome::kOk && instance.machine.valid())
      outcome = co_await terminate(group, instance.machine, origin);
  }
  if (outcome != Outcome::kOk) co_return outcome;
  read_at_ = kLongAgo;
  if (!release_.refreshes_after_deletion_at_once) co_return Outcome::kOk;
  const bool refreshed = co_await reread();
  co_return refreshed ? Outcome::kOk : Outcome::kApiError;
}

// Upstream: asgCache.DeleteInstances, for placeholders. Either way, an instance that has launched since the
// read makes the ASG terminate one of its own choice. The number of listed instances includes those that are
// terminating, so writing it can even raise the desired capacity.
Task<Outcome> AsgProvider::drop_placeholders(GroupId group, int count, Origin origin) {
  if (!release_.rereads_for_placeholders) {
    for (int dropped = 0; dropped < count; ++dropped) co_await set_desired(group, target(group) - 1, origin);
    co_return Outcome::kOk;
  }
  const bool taken = co_await send(Operation::kDescribeGroups, group);
  if (!taken) co_return Outcome::kApiError;
  const int listed = aws_.describe(group).instances.size();
  co_await one_way();
  co_return co_await set_desired(group, listed, origin);
}

// Upstream: asgCache.DeleteInstances, for one real instance.
Task<Outcome> AsgProvider::terminate(GroupId group, MachineId instance, Origin origin) {
  if (release_.skips_terminating && of(group).described.terminating.contains(instance))
    co_return Outcome::kOk;
  const bool taken = co_await send(Operation::kTerminate, group);
  const bool accepted = taken && aws_.terminate(group, instance, origin);
  if (taken) co_await one_way();
  tell_policy(group, target(group) - 1, accepted);
  if (!accepted) co_return taken ? Outcome::kRejected : Outcome::kApiError;
  --of(group).described.desired;
  note_change(group);
  co_return Outcome::kOk;
}

}  // namespace scalerace::asg
