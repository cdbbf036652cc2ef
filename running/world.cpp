#include "running/world.h"

#include <algorithm>

#include "models/asg/provider.h"
#include "models/autoscaler/autoscaler.h"
#include "models/mcm/machine_controller.h"
#include "models/mcm/manager.h"
#include "models/mcm/provider.h"
#include "sim/ensure.h"

namespace scalerace {
namespace {

autoscaler::ProviderFactory providers_of(World& world) {
  return [&world](Provider provider,
                  const autoscaler::ProviderHost& host) -> std::unique_ptr<autoscaler::NodeProvider> {
    const auto mcm_available = [&world] { return world.supervisor(Component::kMcm)->running(); };
    switch (provider) {
      case Provider::kMcm:
        return std::make_unique<mcm::McmProvider>(host, world.machines, world.cluster, mcm_available);
      case Provider::kAwsAsg: return std::make_unique<asg::AsgProvider>(host, world.aws);
    }
    throw InternalError("a group has a provider");
  };
}

}  // namespace

World::World(const Scenario& scenario, Environment& shared)
    : environment(shared),
      server(shared, scenario.api),
      cluster(shared, scenario.cluster),
      machines(shared, cluster),
      aws(shared, cluster),
      metrics(shared, cluster.pods),
      hpa_surroundings{scenario.hpa, cluster, metrics, std::vector(scenario.workloads.size(), kLongAgo),
                       workloads_with_hpa(scenario)} {
  cluster.workloads.settle();
  const auto run = [this](Component component, api::Supervisor::Factory factory) {
    supervisor(component).emplace(component, server, std::move(factory));
  };
  if (!machines.groups_by_name().empty()) {
    run(Component::kMcm, [this, &scenario](api::Program& program) {
      return mcm::start_manager(program, scenario.mcm, machines, cluster);
    });
    run(Component::kMachineController, [this, &scenario](api::Program& program) {
      return mcm::start_machine_controller(program, scenario.mcm, machines, cluster);
    });
  }
  if (std::ranges::any_of(scenario.groups, &NodeGroupSpec::autoscaled)) {
    run(Component::kAutoscaler, [this, &scenario](api::Program& program) {
      return autoscaler::start(program, scenario.autoscaler, cluster, providers_of(*this));
    });
  }
  if (!hpa_surroundings.scaled.empty())
    run(Component::kHpa, [this](api::Program& program) { return hpa::start(program, hpa_surroundings); });
}

}  // namespace scalerace
