#include "analysis/drill/layout.h"

#include <algorithm>

#include "analysis/drill/misfortunes.h"
#include "checks/cluster_state.h"

namespace scalerace::drill {
namespace {

struct LastState : Observer {
  explicit LastState(const Catalog& catalog) : state(catalog) {}

  Kinds kinds() const override { return ClusterState::kinds(); }
  void on_record(const Record& record) override { state.apply(record); }

  ClusterState state;
};

}  // namespace

Layout::Layout(const Simulation& calm, const NamedPolicy& policy, uint64_t seed)
    : pods(calm.catalog().workloads().size()) {
  const Catalog& catalog = calm.catalog();
  LastState last(catalog);
  calm.run(policy, {.seed = seed, .with_causes = false, .observers = {&last}});
  last.state.for_each_machine([&](const MachineState& machine) {
    if (!machine.ready || machine.deleting || machine.dead) return;
    Node& node = nodes.emplace_back(Node{machine.group, machine.id, catalog.offering(machine.shape)});
    for (const PodId id : machine.pod_ids) {
      const PodState& pod = *last.state.find(id);
      node.cpu += catalog.request(pod.workload).cpu();
      if (!pod.ready || !is_service(catalog.spec(pod.workload))) continue;
      node.services.push_back(pod.workload);
      ++pods[pod.workload.index()];
    }
  });
  std::ranges::sort(nodes, {}, &Node::id);
}

std::vector<WorkloadId> Layout::wholly_in(std::vector<WorkloadId> some_pods) const {
  std::ranges::sort(some_pods);
  std::vector<WorkloadId> whole;
  for (auto first = some_pods.begin(); first != some_pods.end();) {
    const auto end = std::upper_bound(first, some_pods.end(), *first);
    if (end - first == pods[first->index()]) whole.push_back(*first);
    first = end;
  }
  return whole;
}

Scenario settled(const Scenario& cluster, const NamedPolicy& policy) {
  Scenario rested = at_rest(cluster);
  const Layout layout(Simulation(stage({.duration = kBegins}, rested, Demand(rested))), policy, rested.seed);
  for (size_t index = 0; index < rested.groups.size(); ++index) {
    NodeGroupSpec& group = rested.groups[index];
    const auto nodes =
        static_cast<int>(std::ranges::count(layout.nodes, GroupId::at(index), &Layout::Node::group));
    group.size = std::max(group.size, std::min(nodes, group.max));
  }
  return rested;
}

}  // namespace scalerace::drill
