#include "models/common/explain/query.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <type_traits>
#include <utility>

#include "sim/ensure.h"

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

SettingValues values_of(const SettingList& settings, Version version, FlagNames wanted) {
  SettingValues values;
  for (const std::string_view name : wanted) {
    const auto setting = std::ranges::find(settings, name, &Setting::name);
    ensure(setting != settings.end(), "an explanation names a declared flag");
    values.push_back(
        {fmt::format("--{}", name),
         value_of(*setting) + (setting->exists_in(version) ? "" : " (built into this release)")});
  }
  return values;
}

SettingValue Query::group_field(GroupId group, std::string_view field, std::string value) const {
  return {fmt::format("nodeGroups.{}.{}", names.of(group), field), std::move(value)};
}

SettingValue Query::workload_field(WorkloadId workload, std::string_view field, std::string value) const {
  return {fmt::format("workloads.{}.{}", names.of(workload), field), std::move(value)};
}

SettingValues Query::budgets(const std::vector<WorkloadId>& workloads) const {
  SettingValues values;
  for (const WorkloadId workload : std::set(workloads.begin(), workloads.end())) {
    const std::optional<DisruptionBudget> budget = then.spec(workload).pdb;
    if (!budget) continue;
    const IntOrPercent amount = budget->min_available ? *budget->min_available : *budget->max_unavailable;
    values.push_back(workload_field(workload,
                                    budget->min_available ? "pdb.minAvailable" : "pdb.maxUnavailable",
                                    fmt::format("{}{}", amount.value, amount.percent ? "%" : "")));
  }
  return values;
}

Reason Query::reason(const LastRecord& last, std::string_view rule, SettingValues settings,
                     Time timer) const {
  return {.rule = std::string(rule),
          .actor = last.record.actor,
          .message = narrate(last.record, names),
          .settings = std::move(settings),
          .since = last.since,
          .timer = timer > last.record.at && timer < kNever ? std::optional(timer) : std::nullopt,
          .ended = last.ended};
}

Reason Query::reason(const ObservedFault& fault) const {
  return reason({fault.began, fault.began.at, then.later_end(fault.began.id)}, name_of(fault.event().kind),
                {}, fault.event().until);
}

Reason Query::not_autoscaled(Actor actor, GroupId group) const {
  return {.rule = "not-autoscaled",
          .actor = actor,
          .message = "does not scale " + names.of(group),
          .settings = {group_field(group, "autoscaled", "false")}};
}

Narrated Query::narrated(const Record& record) const { return {record, narrate(record, names)}; }

void Query::add_faults(Actor component, std::vector<Reason>& reasons) const {
  for (const ObservedFault& fault : state.faults().in_force()) {
    if (affects_controller(fault.event().kind) && fault.event().component == component) {
      reasons.push_back(reason(fault));
    }
  }
}

}  // namespace scalerace::explain
