#include "checks/subjects.h"

namespace scalerace {

GroupId group_of(const Record& record) {
  return std::visit(
      [](const auto& what) {
        if constexpr (requires { what.group; }) return what.group;
        return GroupId{};
      },
      record.what);
}

WorkloadId workload_of(const Record& record) {
  return std::visit(
      [](const auto& what) {
        if constexpr (requires { what.workload; }) return what.workload;
        return WorkloadId{};
      },
      record.what);
}

std::span<const MachineId> machines_of(const Record& record) {
  return std::visit(
      [](const auto& what) -> std::span<const MachineId> {
        if constexpr (requires { what.machines; }) return what.machines;
        if constexpr (requires { what.machine; }) return {&what.machine, what.machine.valid() ? 1U : 0U};
        return {};
      },
      record.what);
}

}  // namespace scalerace
