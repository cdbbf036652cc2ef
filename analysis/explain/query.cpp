#include "analysis/explain/query.h"

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "checks/narration.h"

namespace scalerace::explain {
namespace {

std::string value_of(const Setting& setting) {
  return std::visit(
      []<class T>(const T* value) -> std::string {
        if constexpr (std::is_same_v<T, Duration>) {
          return format_duration(*value);
        } else if constexpr (std::is_arithmetic_v<T>) {
          return fmt::format("{}", *value);
        } else {
          return fmt::format("{}", fmt::join(*value, ","));
        }
      },
      setting.value);
}

}  // namespace

std::vector<SettingValue> values_of(const SettingList& settings, Version version,
                                    std::initializer_list<std::string_view> wanted) {
  std::vector<SettingValue> values;
  for (const std::string_view name : wanted) {
    const auto setting = std::ranges::find(settings, name, &Setting::name);
    ensure(setting != settings.end(), "an explanation names a declared flag");
    values.push_back(
        {fmt::format("--{}", name),
         value_of(*setting) + (setting->exists_in(version) ? "" : " (built into this release)")});
  }
  return values;
}

std::vector<SettingValue> Query::flags(std::initializer_list<std::string_view> wanted, GroupId group) const {
  autoscaler::Flags all = scenario.autoscaler.flags;
  if (group.valid()) all.group = scenario.autoscaler.groups.at(group.index());
  return values_of(declare(all), scenario.autoscaler.version, wanted);
}

SettingValue Query::group_field(GroupId group, std::string_view field, std::string value) const {
  return {fmt::format("nodeGroups.{}.{}", names.of(group), field), std::move(value)};
}

SettingValue Query::workload_field(WorkloadId workload, std::string_view field, std::string value) const {
  return {fmt::format("workloads.{}.{}", names.of(workload), field), std::move(value)};
}

Reason Query::reason(const Memory& memory, std::string_view rule, std::vector<SettingValue> settings,
                     Time timer) const {
  return {.rule = std::string(rule),
          .actor = memory.record.actor,
          .message = narrate(memory.record, names),
          .settings = std::move(settings),
          .since = memory.since,
          .timer = timer > memory.record.at && timer < kNever ? std::optional(timer) : std::nullopt,
          .ended = memory.ended};
}

Reason Query::reason(const ObservedFault& fault) const {
  return reason({fault.began, fault.began.at, recalled.later_end(fault.began.id)},
                name_of(fault.event().kind), {}, fault.event().until);
}

Narrated Query::narrated(const Record& record) const { return {record, narrate(record, names)}; }

void Query::add_faults(Component component, std::vector<Reason>& reasons) const {
  for (const ObservedFault& fault : state.faults().in_force()) {
    if (strikes_controller(fault.event().kind) && fault.event().component == component) {
      reasons.push_back(reason(fault));
    }
  }
}

void Query::add_autoscaler_obstacles(std::vector<Reason>& reasons) const {
  add_faults(Component::kAutoscaler, reasons);
  const Memory* loop = recalled.last<record::LoopEnded>();
  if (loop == nullptr) return;
  const LoopExit exit = loop->record.as<record::LoopEnded>()->exit;
  if (reached_scale_up(exit)) return;
  std::vector<SettingValue> settings;
  if (exit == LoopExit::kNoReadyNodes) settings = flags({"scale-up-from-zero"});
  if (exit == LoopExit::kClusterUnhealthy)
    settings = flags({"ok-total-unready-count", "max-total-unready-percentage"});
  if (exit == LoopExit::kRemovedUnregistered || exit >= LoopExit::kSizeRepaired) {
    settings = flags({"max-node-provision-time"});
  }
  reasons.push_back(reason(*loop, name_of(exit), std::move(settings)));
}

void Query::add_provider_obstacles(GroupId group, std::vector<Reason>& reasons) const {
  const bool growing = state.of(group).arrived < state.of(group).target.value_or(0);
  for (const ObservedFault& fault : state.faults().in_force()) {
    if (growing && fault.event().kind == EventKind::kCloudFault && fault.event().group == group) {
      reasons.push_back(reason(fault));
    }
  }
  if (catalog.spec(group).provider != Provider::kMcm) return;
  add_faults(Component::kMcm, reasons);
  add_faults(Component::kMachineController, reasons);
  mcm::ManagerFlags manager = scenario.mcm.flags;
  const auto manager_flags = [&](std::initializer_list<std::string_view> wanted) {
    return values_of(declare(manager), scenario.mcm.version, wanted);
  };
  const Memory* frozen = recalled.last<record::MachineSetFrozen>(group);
  if (growing && frozen != nullptr && frozen->record.as<record::MachineSetFrozen>()->frozen) {
    reasons.push_back(reason(*frozen, "machine-set-frozen", manager_flags({"safety-up", "safety-down"})));
  }
  const Memory* queued = recalled.last<record::KeyQueued>(group);
  const Memory* acted = recalled.last<record::MachineSetActed>(group);
  if (queued == nullptr || weight_of(queued->record) == Weight::kNoise || state.of(group).surplus() == 0)
    return;
  if (acted != nullptr && acted->record.id > queued->record.id) return;
  reasons.push_back(reason(*queued, "backlog", manager_flags({"kube-api-qps", "concurrent-syncs"})));
  reasons.back().ended = recalled.later_pass(group);
}

}  // namespace scalerace::explain
