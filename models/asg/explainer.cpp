#include "models/asg/explainer.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/asg/drain.h"
#include "models/asg/settings.h"

namespace scalerace::asg {

void AsgExplainer::add_removal_obstacles(GroupId group, int machines, explain::Reasons& reasons) const {
  const NodeGroupSpec& spec = query.catalog.spec(group);
  const int own_minimum = spec.settings.get<GroupSettings>().min;
  const int desired = query.state.of(group).target.value_or(0);
  if (own_minimum == 0 || desired - machines >= own_minimum) return;
  const int enough = std::clamp(desired - machines, 0, spec.min);
  reasons.push_back(explain::blamed(
      {"asg-minimum",
       kActor,
       fmt::format(
           "refuses a desired capacity below its own minimum of {}: {} is at {}, and the autoscaler's "
           "minimum is {}",
           own_minimum, spec.name, desired, spec.min),
       {query.group_field(group, "asg.min", std::to_string(own_minimum))}},
      explain::Blame::kDeadlock,
      fmt::format("the ASG refuses to shrink {} below its own minimum of {}", spec.name, own_minimum),
      {query.group_field(group, "asg.min", std::to_string(enough))}));
}

void AsgExplainer::add_blocked_drain(const MachineState& machine, Actor drainer,
                                     explain::Reasons& reasons) const {
  if (const std::optional<explain::Reason> blocked = query.blocked_drain(machine, drainer))
    reasons.push_back(*blocked);
}

void AsgExplainer::explain_deletion(const MachineState& machine, explain::Reasons& reasons) const {
  const std::optional<Actor> drainer = drainer_of(query.catalog.spec(machine.group));
  if (drainer && !machine.dead) add_blocked_drain(machine, *drainer, reasons);
}

std::string AsgExplainer::explain_replacement(const MachineState& machine, explain::Reasons& reasons) const {
  if (!machine.noticed) return explain_upgrade(machine, reasons);
  const std::optional<Actor> drainer = notice_drainer_of(query.catalog.spec(machine.group));
  if (!drainer) return "still running, and nothing drains it";
  add_blocked_drain(machine, *drainer, reasons);
  return fmt::format("being drained by {}", (*drainer)->title);
}

std::string AsgExplainer::explain_upgrade(const MachineState& machine, explain::Reasons& reasons) const {
  using explain::Blame;
  const explain::History& history = query.then.history();
  const Record* upgrade = history.rollout(machine.group);
  if (upgrade == nullptr) {
    if (const explain::LastRecord* end = query.then.last<record::RolloutEnded>(machine.group))
      reasons.push_back(
          explain::blamed(query.moment(end->record, "upgrade-failed"), Blame::kDelay, "the upgrade failed"));
    return "left cordoned";
  }
  if (machine.upgrading) {
    const Record& drain = history.of(machine.id).drain.value();
    const Time timeout = machine.movable_pods > 0 ? drain.at + kDrainTimeout : kNever;
    reasons.push_back(
        explain::blamed(query.reason({drain, drain.at}, "upgrade", {}, timeout), Blame::kDelay));
    add_blocked_drain(machine, kEks, reasons);
    return machine.movable_pods > 0 ? "being drained by EKS" : "drained, and terminated a minute later";
  }
  explain::Reason wait = query.reason({*upgrade, upgrade->at}, "upgrade");
  wait.message += "; EKS cordons all old nodes, and drains no more at once than maxUnavailable";
  wait.ended = query.then.later<record::RolloutEnded>(machine.group);
  reasons.push_back(explain::blamed(wait, Blame::kDelay));
  for (const MachineState* other : query.machines(machine.group)) {
    if (other->upgrading && !other->deleting) add_blocked_drain(*other, kEks, reasons);
  }
  return "cordoned until the upgrade drains it";
}

}  // namespace scalerace::asg
