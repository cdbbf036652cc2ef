#include "models/autoscaler/context.h"

namespace scalerace::autoscaler {

Context::Context(api::Program& host, const Settings& given, cluster::Cluster& real,
                 const ProviderFactory& make_provider, Time started)
    : program(host),
      catalog(host.environment().catalog),
      policy(host.environment().policy),
      settings(given),
      flags(given.flags),
      release(release_of(given.version)),
      reads_live(policy.upcoming_reads_live().value_or(false)),
      cluster(real),
      client(host, "kube", flags.client),
      view(host, real, flags.expendable_priority_cutoff),
      providers_by_group(catalog.groups().size()) {
  const ProviderHost lent{program, settings, release, client, view.node_cache(), started, reads_live};
  for (size_t index = 0; index < catalog.groups().size(); ++index) {
    const NodeGroupSpec& spec = catalog.groups()[index];
    if (!spec.autoscaled) continue;
    groups.push_back(GroupId::at(index));
    std::unique_ptr<NodeProvider>& its_provider = providers.at(static_cast<size_t>(spec.provider));
    if (!its_provider) its_provider = make_provider(spec.provider, lent);
    providers_by_group[index] = its_provider.get();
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
  const Origin origin{Actor::kAutoscaler,     {removal},  order.reason,
                      DeletionReason::kNamed, order.loop, removal};
  NodeProvider& provider = context->provider(order.group);
  Task<Outcome> call = order.instances.empty()
                           ? provider.decrease_target_size(order.group, order.nameless, origin)
                           : provider.delete_nodes(order.group, order.instances, origin);
  const Outcome outcome = co_await call;
  context->program.emit(record::RemovalEnded{order.group, removal, outcome}, {removal});
  co_return outcome;
}

}  // namespace scalerace::autoscaler
