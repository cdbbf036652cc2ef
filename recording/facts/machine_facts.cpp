#include "recording/facts/machine_facts.h"

#include <fmt/format.h>
#include <ranges>

#include "input/text.h"
#include "models/autoscaler/settings.h"
#include "models/mcm/settings.h"
#include "recording/cloud/ec2_api.h"
#include "recording/cloud/machine_deployments.h"

namespace scalerace::recording {
namespace {

std::string phase_of(const Json& machine) { return text_at(machine, "status", "currentStatus", "phase"); }

bool is_marked(const Json& machine) {
  return text_at(machine, "metadata", "annotations", "machinepriority.machine.sapcloud.io") == "1";
}

bool is_up_to_date(const Json& deployment) {
  const int replicas = number_at(deployment, "spec", "replicas");
  const Json& status = at(deployment, "status");
  return number_at(status, "observedGeneration") >= number_at(deployment, "metadata", "generation") &&
         number_at(status, "replicas") == replicas && number_at(status, "updatedReplicas") == replicas &&
         number_at(status, "availableReplicas") == replicas;
}

}  // namespace

MachineFacts::MachineFacts(Context& context)
    : context_(context),
      deployments_(context.loop, context.api, mcm_path("machinedeployments")),
      machines_(context.loop, context.api, mcm_path("machines")) {
  for (size_t index = 0; index < context.scenario.groups.size(); ++index) {
    const NodeGroupSpec& spec = context.scenario.groups[index];
    if (spec.provider == mcm::kProvider)
      context.facts.add(mcm::kManager, record::TargetChanged{GroupId::at(index), spec.size, spec.size,
                                                             SizeReason::kInitial});
  }
  deployments_.listen(
      [this](const Json& before, const Json& after, bool /*gone*/) { on_deployment(before, after); });
  machines_.listen(
      [this](const Json& before, const Json& after, bool gone) { on_machine(before, after, gone); });
}

int64_t MachineFacts::steps_left() const {
  constexpr int64_t kStepsOfGroup = 3;
  int64_t left = kStepsOfGroup * std::ranges::count(context_.scenario.groups, Provider(mcm::kProvider),
                                                    &NodeGroupSpec::provider);
  for (const auto& [key, deployment] : deployments_.objects()) {
    if (is_up_to_date(deployment)) {
      left -= kStepsOfGroup;
      continue;
    }
    if (!at(deployment, "metadata", "finalizers").empty()) --left;
    if (!text_at(deployment, "metadata", "annotations", "deployment.kubernetes.io/revision").empty()) --left;
  }
  return left + std::ranges::count_if(machines_.objects() | std::views::values, is_deleting);
}

const Json& MachineFacts::deployment_of(GroupId group) const {
  return deployments_[fmt::format("{}/{}", kControlNamespace, context_.names.of(group))];
}

void MachineFacts::on_deployment(const Json& before, const Json& after) {
  const GroupId group = context_.names.group(object_name(after));
  if (before.is_null()) return;
  Facts& facts = context_.facts;
  if (facts.state().of(group).rolling && is_up_to_date(after) && !is_up_to_date(before))
    facts.add(mcm::kManager, record::RolloutEnded{group});
  const record::TargetChanged write{group, number_at(before, "spec", "replicas"),
                                    number_at(after, "spec", "replicas"),
                                    we_set_replicas(after) ? SizeReason::kResize : SizeReason::kScaleUp};
  if (write.from == write.to) return;
  const Time asked = context_.last_asked(autoscaler::kActor, Verb::kWrite, Resource::kMachineDeployments,
                                         object_name(after));
  if (write.reason == SizeReason::kResize) {
    facts.add(actors::kOperator, write);
  } else if (write.to > write.from) {
    facts.add(autoscaler::kActor, write, {}, asked);
  } else {
    on_lowered(after, write, asked);
  }
}

// The machine that was named last says why.
void MachineFacts::on_lowered(const Json& deployment, record::TargetChanged write, Time asked) {
  Facts& facts = context_.facts;
  record::RemovalRequested removal{write.group, {}, SizeReason::kSizeRepair, named_for_removal(deployment)};
  if (removal.machines.empty()) removal.nameless = write.from - write.to;
  for (const MachineId id : removal.machines) {
    const MachineState* machine = facts.state().find(id);
    if (machine == nullptr || (machine->chosen_by.valid() && removal.reason != SizeReason::kSizeRepair))
      continue;
    removal.reason = reason_to_remove(id);
  }
  facts.add_removal(removal, asked, [&](const Origin& origin) {
    write.reason = origin.size_reason;
    write.removal = origin.removal;
    return facts.add(origin.actor, write, origin.causes, asked).valid();
  });
}

// Gardener's autoscaler names them in the same write as NAME or NAME~TIME. Before its fix, it marked them
// first.
std::vector<MachineId> MachineFacts::named_for_removal(const Json& deployment) const {
  std::vector<MachineId> named;
  const std::string ledger =
      text_at(deployment, "metadata", "annotations", "node.machine.sapcloud.io/trigger-deletion-by-mcm");
  for (const std::string_view entry : tokens_of(ledger, ","))
    named.push_back(context_.names.machine(std::string(cut(entry, '~').first)).id);
  for (const auto& [key, machine] : machines_.objects()) {
    if (ledger.empty() && is_marked(machine) &&
        text_at(machine, "metadata", "labels", "name") == object_name(deployment))
      named.push_back(context_.names.machine(object_name(machine)).id);
  }
  std::erase(named, MachineId());
  return named;
}

void MachineFacts::on_machine(const Json& before, const Json& after, bool gone) {
  const GroupId group = context_.names.group(text_at(after, "metadata", "labels", "name"));
  const ObjectNames::Machine machine = machine_called(context_, group, object_name(after));
  Facts& facts = context_.facts;
  const auto changed = [&](Actor actor, MachineChange change) {
    facts.add(actor, record::MachineChanged{group, machine.id, change});
  };
  if (phase_of(after) == "Failed" && phase_of(before) != "Failed")
    changed(mcm::kMachineController,
            phase_of(before) == "Unknown" ? MachineChange::kUnhealthy : MachineChange::kTimedOut);
  if ((gone || is_deleting(after)) && !is_deleting(before)) {
    const bool registered = !context_.nodes[object_name(after)].is_null();
    const record::MachineDeleting deletion{group, machine.id, deletion_reason(after, machine), registered,
                                           facts.busy_pods(machine.id)};
    facts.add(mcm::kManager, deletion,
              {deletion.reason == DeletionReason::kFailed ? RecordId() : facts.last_write(group)});
  }
  follow_mark(machine, object_name(after), !gone && is_marked(after));
  if (gone) changed(mcm::kMachineController, MachineChange::kGone);
}

// The autoscaler has chosen a machine once it has marked it, even if its write of the target is still to
// come.
void MachineFacts::follow_mark(ObjectNames::Machine machine, const std::string& name, bool marked) {
  Facts& facts = context_.facts;
  const Time asked = context_.last_asked(autoscaler::kActor, Verb::kWrite, Resource::kMachines, name);
  if (asked == kNever || marked == marks_.contains(machine.id)) return;
  if (marked) {
    marks_[machine.id] = facts.add(
        autoscaler::kActor,
        record::RemovalRequested{machine.group, {}, reason_to_remove(machine.id), {machine.id}}, {}, asked);
  } else {
    facts.add(autoscaler::kActor,
              record::RemovalEnded{machine.group, marks_.extract(machine.id).mapped(), Outcome::kOk});
  }
}

SizeReason MachineFacts::reason_to_remove(MachineId machine) const {
  const MachineState* state = context_.facts.state().find(machine);
  if (state != nullptr && state->registered) return SizeReason::kUnneeded;
  return context_.facts.had_create_error(machine) ? SizeReason::kCreateError : SizeReason::kUnregistered;
}

DeletionReason MachineFacts::deletion_reason(const Json& machine, ObjectNames::Machine known) const {
  const Json& deployment = deployment_of(known.group);
  if (std::ranges::count(named_for_removal(deployment), known.id) > 0 || is_marked(machine))
    return DeletionReason::kNamed;
  if (phase_of(machine) == "Failed" || is_deleting(context_.nodes[object_name(machine)]))
    return DeletionReason::kFailed;
  return context_.facts.state().of(known.group).rolling ? DeletionReason::kRollout : DeletionReason::kSurplus;
}

}  // namespace scalerace::recording
