#include "models/autoscaler/context.h"

namespace scalerace::autoscaler {

Context::Context(api::Program& host, World& world, Time started)
    : program(host),
      catalog(host.environment().catalog),
      policy(host.environment().policy),
      settings(world.spec.settings.get<Settings>()),
      flags(settings.flags),
      release(release_of(settings.version)),
      reads_live(policy.upcoming_reads_live().value_or(false)),
      cluster(world.cluster),
      client(host, "kube", flags.client),
      view(host, cluster, flags.expendable_priority_cutoff),
      providers_by_group(catalog.groups().size()) {
  for (size_t index = 0; index < catalog.groups().size(); ++index) {
    group_flags.push_back(&autoscaler::flags_of(catalog.groups()[index], settings));
    if (catalog.groups()[index].autoscaled) groups.push_back(GroupId::at(index));
  }
  const ProviderHost lent{program,
                          settings.version,
                          settings.removal == Removal::kLedger,
                          flags.control_client,
                          client,
                          view.node_cache(),
                          started,
                          reads_live};
  for (const auto& entry : world.backends()) {
    NodeProvider* connected = nullptr;
    for (const GroupId group : groups) {
      if (catalog.spec(group).provider != entry.first) continue;
      if (connected == nullptr) connected = providers.emplace_back(entry.second->connect(lent)).get();
      providers_by_group[group.index()] = connected;
    }
  }
}

Task<Outcome> request_removal(Context* context, RemovalOrder order) {
  record::RemovalRequested requested{order.group, order.loop, order.reason, {}, order.nameless};
  Causes causes{order.instances.empty() ? context->provider(order.group).target_cause(order.group)
                                        : RecordId{}};
  for (size_t index = 0; index < order.instances.size(); ++index) {
    const Instance& instance = order.instances[index];
    if (index < causes.size()) causes.at(index) = instance.cause;
    if (instance.machine.valid()) {
      requested.machines.push_back(instance.machine);
    } else {
      ++requested.nameless;
    }
  }
  const RecordId removal = context->program.emit(std::move(requested), causes);
  const Origin origin{kActor, {removal}, order.reason, DeletionReason::kNamed, order.loop, removal};
  NodeProvider& provider = context->provider(order.group);
  Task<Outcome> call = order.instances.empty()
                           ? provider.decrease_target_size(order.group, order.nameless, origin)
                           : provider.delete_nodes(order.group, order.instances, origin);
  const Outcome outcome = co_await call;
  context->program.emit(record::RemovalEnded{order.group, removal, outcome}, {removal});
  co_return outcome;
}

}  // namespace scalerace::autoscaler
