#include "analysis/explain/query.h"

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"
#include "models/mcm/decisions.h"
#include "models/mcm/settings.h"
#include "trace/narration.h"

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
  autoscaler::Flags all = scenario.settings.get<autoscaler::Settings>().flags;
  if (group.valid())
    all.group = autoscaler::flags_of(scenario.groups.at(group.index()),
                                     scenario.settings.get<autoscaler::Settings>());
  return values_of(declare(all), scenario.settings.get<autoscaler::Settings>().version, wanted);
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

void Query::add_faults(Actor component, std::vector<Reason>& reasons) const {
  for (const ObservedFault& fault : state.faults().in_force()) {
    if (affects_controller(fault.event().kind) && fault.event().component == component) {
      reasons.push_back(reason(fault));
    }
  }
}

void Query::add_autoscaler_obstacles(std::vector<Reason>& reasons) const {
  add_faults(autoscaler::kActor, reasons);
  const Memory* loop = recalled.last<autoscaler::LoopEnded>();
  if (loop == nullptr) return;
  const autoscaler::LoopExit exit = loop->record.as<autoscaler::LoopEnded>()->exit;
  if (reached_scale_up(exit)) return;
  std::vector<SettingValue> settings;
  if (exit == autoscaler::LoopExit::kNoReadyNodes) settings = flags({"scale-up-from-zero"});
  if (exit == autoscaler::LoopExit::kClusterUnhealthy)
    settings = flags({"ok-total-unready-count", "max-total-unready-percentage"});
  if (exit == autoscaler::LoopExit::kRemovedUnregistered || exit >= autoscaler::LoopExit::kSizeRepaired) {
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
  if (catalog.spec(group).provider != mcm::kProvider) return;
  add_faults(mcm::kManager, reasons);
  add_faults(mcm::kMachineController, reasons);
  mcm::ManagerFlags manager = scenario.settings.get<mcm::Settings>().flags;
  const auto manager_flags = [&](std::initializer_list<std::string_view> wanted) {
    return values_of(declare(manager), scenario.settings.get<mcm::Settings>().version, wanted);
  };
  const Memory* frozen = recalled.last<mcm::MachineSetFrozen>(group);
  if (growing && frozen != nullptr && frozen->record.as<mcm::MachineSetFrozen>()->frozen) {
    reasons.push_back(reason(*frozen, "machine-set-frozen", manager_flags({"safety-up", "safety-down"})));
  }
  const Memory* queued = recalled.last<record::KeyQueued>(group);
  const Memory* acted = recalled.last<mcm::MachineSetActed>(group);
  if (queued == nullptr || weight_of(queued->record) == Weight::kNoise || state.of(group).surplus() == 0)
    return;
  if (acted != nullptr && acted->record.id > queued->record.id) return;
  reasons.push_back(reason(*queued, "backlog", manager_flags({"kube-api-qps", "concurrent-syncs"})));
  reasons.back().ended = recalled.later_pass(group);
}

}  // namespace scalerace::explain
