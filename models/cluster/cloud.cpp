#include "models/cluster/cloud.h"

#include <utility>

namespace scalerace::cluster {
namespace {

// Against a scheduling cycle of 10 ms, the first node is seen alone two times in three, as in the recordings.
constexpr Delay kHeadStart{0ms, 30ms};

ShapeId or_first(ShapeId shape, GroupId group) {
  return shape.valid() ? shape : Catalog::template_shape(group);
}

}  // namespace

Cloud::Cloud(Environment& environment, Nodes& nodes)
    : environment_(environment), nodes_(nodes), head_starts_(environment.random.stream("head start")) {
  const Random cloud = environment.random.stream("cloud");
  groups_.reserve(environment.catalog.groups().size());
  for (const NodeGroupSpec& spec : environment.catalog.groups()) {
    const Random random = cloud.stream(spec.stream_name());
    groups_.push_back({random.stream("create"), random.stream("boot"), random.stream("delete")});
  }
}

MachineId Cloud::settle(GroupId group, Actor provider, ShapeId shape) {
  shape = or_first(shape, group);
  const MachineId machine = new_id();
  environment_.trace.emit(provider, record::MachineChanged{group, machine, MachineChange::kSettled, shape});
  instances_[machine] = {.group = group, .shape = shape, .booted = true};
  groups_[group.index()].instances.insert(machine);
  nodes_.settle(machine, group, shape);
  return machine;
}

Duration Cloud::draw_create_time(GroupId group) {
  return groups_[group.index()].create.draw(environment_.catalog.spec(group).create_time);
}

Duration Cloud::draw_delete_time(GroupId group) {
  return groups_[group.index()].remove.draw(environment_.catalog.spec(group).delete_time);
}

void Cloud::inject(const action::CloudFault& what, FaultHandle fault) {
  if (what.group.valid()) {
    groups_[what.group.index()].faults.emplace_back(what, std::move(fault));
    return;
  }
  for (Group& group : groups_) group.faults.emplace_back(what, fault);
}

const Fault* Cloud::suffers(GroupId group, CloudFaultMode mode, ShapeId shape) {
  auto& faults = groups_[group.index()].faults;
  std::erase_if(faults, [&](const auto& one) { return one.second->until <= environment_.now(); });
  for (const auto& [what, fault] : faults) {
    if (what.mode != mode || !what.launches.covers(environment_.catalog.offering(or_first(shape, group))))
      continue;
    fault->touched();
    return fault.get();
  }
  return nullptr;
}

void Cloud::launch(MachineId machine, GroupId group, RecordId cause, ShapeId shape) {
  instances_[machine] = {.group = group, .shape = or_first(shape, group), .cause = cause};
  groups_[group.index()].instances.insert(machine);
  boot(machine);
}

const Cloud::Instance* Cloud::living(MachineId machine) const {
  const Instance* instance = instances_.find(machine);
  return instance != nullptr && instance->alive ? instance : nullptr;
}

bool Cloud::runs_node(MachineId machine) const {
  return living(machine) != nullptr && nodes_.store().find(machine) != nullptr;
}

void Cloud::boot(MachineId machine) {
  if (living(machine) == nullptr) return;
  Instance& instance = instances_.at(machine);
  const GroupId group = instance.group;
  if (const Fault* shortage = suffers(group, CloudFaultMode::kSilentShortage, instance.shape)) {
    return environment_.queue.at(shortage->until, [this, machine] { boot(machine); });
  }
  const Fault* never_joins = suffers(group, CloudFaultMode::kNeverJoins, instance.shape);
  instance.booted = true;
  instance.cause = environment_.trace.emit(
      actors::kCloud, record::MachineChanged{group, machine, MachineChange::kLaunched, instance.shape},
      {instance.cause, never_joins != nullptr ? never_joins->began : RecordId{}});
  const Duration boot_time = groups_[group.index()].boot.draw(environment_.catalog.spec(group).boot_time);
  if (never_joins == nullptr)
    environment_.queue.after(boot_time, [this, machine] { register_node(machine); });
}

void Cloud::register_node(MachineId machine) {
  const Instance* instance = living(machine);
  if (instance == nullptr) return;
  nodes_.register_node(machine, instance->group, instance->shape, instance->cause);
  const Delay ready_time = environment_.catalog.spec(instance->group).ready_time;
  const Time ready = environment_.now() + groups_[instance->group.index()].boot.draw(ready_time);
  environment_.queue.at(after_the_first(ready), [this, machine] { become_ready(machine); });
}

// Real nodes never take pods from the same instant, since their not-ready taints are lifted one by one. The
// scheduler is often quicker, and fills the first node before it sees the others.
Time Cloud::after_the_first(Time ready) {
  if (std::exchange(first_ready_, ready) == ready) return ready + head_start_;
  head_start_ = head_starts_.draw(kHeadStart);
  return ready;
}

void Cloud::become_ready(MachineId machine) {
  if (!runs_node(machine)) return;
  nodes_.become_ready(machine);
  const GroupId group = instances_.at(machine).group;
  const NodeGroupSpec& spec = environment_.catalog.spec(group);
  if (environment_.catalog.startup_taints(instances_.at(machine).shape).empty()) return;
  environment_.queue.after(groups_[group.index()].boot.draw(spec.startup_time), [this, machine] {
    if (runs_node(machine)) nodes_.finish_starting(machine);
  });
}

void Cloud::terminate(MachineId machine, RecordId cause) {
  const Instance* instance = instances_.find(machine);
  if (instance == nullptr) return;
  if (instance->booted) {
    const record::MachineChanged terminated{instance->group, machine, MachineChange::kTerminated,
                                            instance->shape};
    cause = environment_.trace.emit(actors::kCloud, terminated, {cause});
  }
  if (instance->alive) nodes_.lifecycle().lose(machine, cause);
  groups_[instance->group.index()].instances.erase(machine);
  instances_.erase(machine);
}

void Cloud::lose(MachineId machine, RecordId cause) {
  Instance& instance = instances_.at(machine);
  instance.alive = false;
  const record::MachineChanged died{instance.group, machine, MachineChange::kLost};
  nodes_.lifecycle().lose(machine, environment_.trace.emit(actors::kCloud, died, {cause}));
}

}  // namespace scalerace::cluster
