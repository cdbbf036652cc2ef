#include "models/mcm/overshoot_controller.h"

namespace scalerace::mcm {

OvershootController::OvershootController(ManagerContext& context, bool ignores_recorded)
    : context_(context),
      ignores_recorded_(ignores_recorded),
      queue_(context.program.process, 1, [this](GroupId /*key*/) { return check(); }) {
  context.machines.on_change([this](const Machine* before, const Machine* /*after*/) {
    if (before == nullptr) check_now();
  });
}

// Upstream: freezeMachineSetAndDeployment and unfreezeMachineSetAndDeployment, for one object.
template <class T>
Task<bool> OvershootController::set_frozen(api::Store<T>* store, decltype(T::id) id, GroupId group,
                                           bool frozen) {
  const Origin origin{kManager};
  api::Reply<T> reply = co_await context_.control.get(*store, id, group);
  if (!reply.ok()) co_return false;
  reply.object.status.frozen = frozen;
  reply = co_await context_.control.update_status(*store, reply.object, origin);
  if (!reply.ok()) co_return false;
  reply.object.spec.frozen = frozen;
  reply = co_await context_.control.update(*store, reply.object, origin);
  co_return reply.ok();
}

// Machines that wait for a drain can freeze a set, which then makes none for a scale-up. The intent ledger
// knows which are leaving.
int OvershootController::counted_machines(const MachineSet& set) const {
  const IdSet<MachineId>& machines = context_.machines_by_set.of(set.id).all;
  if (!ignores_recorded_) return machines.size();
  return static_cast<int>(std::ranges::count_if(machines, [&](MachineId id) {
    return !context_.machines.at(id).deleted && find_entry(set.spec.ledger, id) == nullptr;
  }));
}

// Upstream: checkAndFreezeORUnfreezeMachineSets. It reads only caches, and changes at most one set.
Task<> OvershootController::check() {
  const MachineSet* wrong = nullptr;
  context_.sets.for_each([&](const MachineSet& set) {
    const MachineDeployment::Spec& spec = context_.deployments.at(set.group).spec;
    const int freeze_at = spec.replicas + spec.max_surge.rounded_up(spec.replicas) + context_.flags.safety_up;
    const int machines = counted_machines(set);
    const bool changes =
        set.spec.frozen ? machines <= freeze_at - context_.flags.safety_down : machines >= freeze_at;
    if (changes && wrong == nullptr) wrong = &set;
  });
  if (wrong != nullptr) {
    const MachineSetId set = wrong->id;
    const GroupId group = wrong->group;
    const bool freeze = !wrong->spec.frozen;
    if (!freeze) co_await set_frozen(&context_.plane.deployments, group, group, false);
    const bool done = co_await set_frozen(&context_.plane.sets, set, group, freeze);
    if (freeze && done) co_await set_frozen(&context_.plane.deployments, group, group, true);
  }
  check_after(context_.flags.overshooting_period);
}

}  // namespace scalerace::mcm
