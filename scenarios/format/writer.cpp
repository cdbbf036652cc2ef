#include "scenarios/format/writer.h"

#include <set>

#include "scenarios/format/fields/declarations.h"
#include "scenarios/format/updates.h"

namespace scalerace {
namespace {

fields::ScenarioFile take_apart(const Scenario& scenario) {
  fields::ScenarioFile file{scenario};
  for (size_t group = 0; group < scenario.groups.size(); ++group) {
    // A scenario built in code may leave its groups' flags out.
    const autoscaler::Settings& ca = scenario.autoscaler;
    const mcm::Settings& machines = scenario.mcm;
    file.groups.push_back(
        {scenario.groups[group], group < ca.groups.size() ? ca.groups[group] : ca.flags.group,
         group < machines.groups.size() ? machines.groups[group] : machines.machine_controller_flags.group});
    file.names.groups.push_back(scenario.groups[group].name);
  }
  for (const WorkloadSpec& workload : scenario.workloads) {
    file.workloads.push_back({workload});
    file.names.workloads.push_back(workload.name);
  }
  return file;
}

Value without(const Value& value, const std::set<const Value*>& dropped) {
  if (value.is_list()) {
    Value kept = Value::list();
    for (const Value& item : value.items()) kept.push_back(without(item, dropped));
    return kept;
  }
  if (!value.is_map()) return value;
  std::vector<Member> kept;
  for (const Member& member : value.members()) {
    if (!dropped.contains(&member.value)) kept.push_back({member.key, without(member.value, dropped)});
  }
  return Value::map(std::move(kept));
}

Value without_defaults(const Value& full) {
  const ReadOptions options;
  fields::Reading reading(full, options);
  std::set<const Value*> redundant;
  reading.collect_redundant(redundant);
  fields::ScenarioFile fresh;
  fields::scenario_file(fresh).read(full, "the scenario", reading);
  // Without these a file would lean on its name, and on which releases are the newest when it is read.
  redundant.erase(full.find("version"));
  redundant.erase(full.find("duration"));
  const auto pin_release = [&](std::string_view section, bool runs) {
    if (!runs) return;
    redundant.erase(full.find(section));
    redundant.erase(full[section].find("version"));
  };
  pin_release("autoscaler", !fresh.groups.empty());
  pin_release("mcm", std::ranges::any_of(
                         fresh.groups, [](const auto& one) { return one.spec.provider == Provider::kMcm; }));
  pin_release("hpa",
              std::ranges::any_of(fresh.workloads, [](const auto& one) { return one.spec.hpa.has_value(); }));
  return without(full, redundant);
}

}  // namespace

Value to_value(const Scenario& scenario, Detail detail) {
  fields::ScenarioFile file = take_apart(scenario);
  Value document = fields::scenario_file(file).write();
  write_update_patches(scenario, document.edit("events"));
  return detail == Detail::kFull ? document : without_defaults(document);
}

}  // namespace scalerace
