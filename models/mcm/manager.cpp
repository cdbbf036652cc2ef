#include "models/mcm/intent_ledger.h"
#include "models/mcm/overshoot_controller.h"
#include "models/mcm/programs.h"

namespace scalerace::mcm {
namespace {

constexpr Duration kProbePeriod = 1min;

class Manager : public api::Controller {
 public:
  Manager(api::Program& program, const Settings& settings, const RemovalProtocol& protocol,
          ControlPlane& plane, cluster::Cluster& cluster)
      : context_(program, settings, release_for(settings.version, protocol), plane, cluster),
        deployments_(is_intent_ledger(protocol) ? make_intent_deployment_controller(context_, protocol)
                                                : std::make_unique<DeploymentController>(context_)),
        sets_(protocol.remove_recorded ? make_intent_set_controller(context_, protocol)
                                       : std::make_unique<SetController>(context_)),
        overshoot_(context_, protocol.record_scale_ups) {
    Random random = program.random.stream("start");
    if (!program.restarted.valid()) {
      // It has been running for a long time, so the ten-minute requeues are spread out.
      for (const GroupId group : plane.groups_by_name()) {
        deployments_->queue().add_after(group, random.draw({0s, 10min}));
        for (const MachineSetId set : context_.sets_by_group[group.index()])
          sets_->queue().add_after(set, random.draw({0s, 10min}));
      }
      overshoot_.check_after(random.draw({0s, settings.flags.overshooting_period}));
      program.process.spawn(probe_api(random.draw({0s, kProbePeriod})));
      return;
    }
    program.process.spawn(start_up(random));
  }

 private:
  // It looks for its resources first, with the same bucket. Then the three controllers start at once, and
  // take their first tokens in no fixed order.
  Task<> start_up(Random random) {
    const api::Call discovery{Resource::kConfigMaps, Method::kGet};
    co_await context_.control.touch(discovery);
    std::vector<void (Manager::*)()> starts{&Manager::list_deployments, &Manager::list_sets,
                                            &Manager::check_overshoot};
    random.shuffle(starts);
    for (const auto start : starts) (this->*start)();
    context_.program.process.spawn(probe_api(0s));
  }

  // Upstream: reconcileClusterMachineSafetyAPIServer of 0.39. Only its cost in tokens is modelled.
  Task<> probe_api(Duration first) {
    const api::Call probe{Resource::kMachines, Method::kGet};
    for (Duration wait = first; context_.release.manager_probes_api; wait = kProbePeriod) {
      co_await context_.program.process.sleep(wait);
      co_await context_.control.touch(probe);
    }
  }

  void list_deployments() {
    for (const GroupId group : context_.plane.groups_by_name()) deployments_->queue().add(group);
  }
  void list_sets() {
    for (const GroupId group : context_.plane.groups_by_name()) {
      for (const MachineSetId set : context_.sets_by_group[group.index()]) sets_->queue().add(set);
    }
  }
  void check_overshoot() { overshoot_.check_now(); }

  ManagerContext context_;
  std::unique_ptr<DeploymentController> deployments_;
  std::unique_ptr<SetController> sets_;
  OvershootController overshoot_;
};

}  // namespace

ManagerContext::ManagerContext(api::Program& host, const Settings& settings, const Release& behaviour,
                               ControlPlane& objects, cluster::Cluster& real)
    : program(host),
      flags(settings.flags),
      release(behaviour),
      plane(objects),
      cluster(real),
      control(host, "control", flags.client, 1min),
      target(host, "target", flags.client, 1min),
      deployments(host, objects.deployments),
      sets(host, objects.sets),
      machines(host, objects.machines),
      machines_by_set(machines, &Machine::set),
      sets_by_group(host.environment().catalog.groups().size()) {
  sets.for_each([this](const MachineSet& set) { sets_by_group[set.group.index()].insert(set.id); });
  sets.on_change([this](const MachineSet* before, const MachineSet* after) {
    const MachineSet& set = after != nullptr ? *after : *before;
    sets_by_group[set.group.index()].set(set.id, after != nullptr);
  });
}

std::vector<MachineSet> ManagerContext::sets_of(GroupId group) const {
  std::vector<MachineSet> found;
  for (const MachineSetId set : sets_by_group[group.index()]) found.push_back(sets.at(set));
  return found;
}

std::unique_ptr<api::Controller> start_manager(api::Program& program, const Settings& settings,
                                               ControlPlane& plane, cluster::Cluster& cluster) {
  const RemovalProtocol protocol =
      program.environment().policy.removal_protocol().value_or(RemovalProtocol{});
  return std::make_unique<Manager>(program, settings, protocol, plane, cluster);
}

}  // namespace scalerace::mcm
