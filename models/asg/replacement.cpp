#include "models/asg/replacement.h"

#include <utility>

#include "models/asg/auto_scaling_groups.h"
#include "models/asg/drain.h"

namespace scalerace::asg {

int RolloutScope::desired() const { return aws.describe(rollout.group).desired; }

std::vector<MachineId> RolloutScope::find_new_instances() {
  IdSet<MachineId> left;
  std::vector<MachineId> fresh;
  for (const MachineId instance : aws.in_service(rollout.group)) {
    if (old.contains(instance)) {
      left.insert(instance);
    } else {
      fresh.push_back(instance);
    }
  }
  old = std::move(left);
  return fresh;
}

// AWS refuses a second update or refresh of a group while one is under way.
bool AutoScalingGroups::roll_out(const action::Rollout& rollout, RecordId cause) {
  const GroupId group = rollout.group;
  if (of(group).replacement) return false;
  RolloutScope scope{environment_, cluster_, *this, rollout, cause};
  for (const MachineId instance : in_service(group)) scope.old.insert(instance);
  const auto start =
      environment_.catalog.spec(group).managed ? start_managed_upgrade : start_instance_refresh;
  of(group).replacement = start(std::move(scope));
  step_replacement(group, cause);
  return true;
}

void AutoScalingGroups::step_replacement(GroupId group, RecordId began) {
  const std::optional<Replacement::End> end = of(group).replacement->step();
  if (!end)
    return environment_.queue.after(kDrainPeriod, [this, group, began] { step_replacement(group, began); });
  of(group).replacement.reset();
  const Actor actor = environment_.catalog.spec(group).managed ? Actor(kEks) : Actor(kActor);
  environment_.trace.emit(actor, record::RolloutEnded{.group = group, .outcome = end->outcome},
                          {began, end->cause});
}

}  // namespace scalerace::asg
