#include "recording/object_names.h"

#include <fmt/format.h>
#include <algorithm>

#include "input/text.h"

namespace scalerace::recording {

// Controllers add suffixes, and the whole must fit a label's 63 letters.
std::string valid_name(std::string_view name, size_t number) {
  constexpr size_t kLongest = 32;
  const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  std::string valid;
  for (const char given : name.substr(0, kLongest)) {
    const auto letter = static_cast<char>(std::tolower(static_cast<unsigned char>(given)));
    if (is_letter(letter) || !valid.empty()) valid += is_letter(letter) || is_digit(letter) ? letter : '-';
  }
  if (valid == name && !valid.empty() && valid.back() != '-') return valid;
  return fmt::format("{}--{}", valid.empty() ? "x" : valid, number);
}

ObjectNames::ObjectNames(const ClusterSpec& spec) {
  for (const NodeGroupSpec& group : spec.groups) {
    in_reports.groups.push_back(group.name);
    groups_.push_back(valid_name(group.name, groups_.size()));
    group_ids_[groups_.back()] = GroupId::at(groups_.size() - 1);
  }
  for (const WorkloadSpec& workload : spec.workloads) {
    in_reports.workloads.push_back(workload.name);
    workloads_.push_back(valid_name(workload.name, workloads_.size()));
    workload_ids_[workloads_.back()] = WorkloadId::at(workloads_.size() - 1);
  }
}

GroupId ObjectNames::group(const std::string& name) const {
  return group_ids_.contains(name) ? group_ids_.at(name) : GroupId();
}

WorkloadId ObjectNames::workload(const std::string& name) const {
  return workload_ids_.contains(name) ? workload_ids_.at(name) : WorkloadId();
}

void ObjectNames::add(const std::string& name, Machine machine) {
  machines_[name] = machine;
  in_reports.machines[machine.id] = name;
}

ObjectNames::Machine ObjectNames::machine(const std::string& name) const {
  const auto found = machines_.find(name);
  return found == machines_.end() ? Machine() : found->second;
}

const std::string& ObjectNames::of(Machine machine) {
  if (!in_reports.machines.contains(machine.id))
    add(fmt::format("{}-m{}", of(machine.group), machine.id.value + 1), machine);
  return in_reports.machines.at(machine.id);
}

}  // namespace scalerace::recording
