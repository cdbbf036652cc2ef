#include "checks/narration.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <vector>

#include "checks/narrator.h"
#include "checks/subjects.h"
#include "input/words.h"

namespace scalerace {

std::string narrate(const Record& record, const Names& names) { return narrate({&record, 1}, names); }

std::string narrate(std::span<const Record> records, const Names& names) {
  return std::visit(Narrator(records, names), records.front().what);
}

std::string list_machines(const Names& names, GroupId group, const std::vector<MachineId>& machines) {
  std::vector<std::string> all;
  for (const MachineId machine : std::set(machines.begin(), machines.end())) {
    if (group.valid() || names.machines.contains(machine)) all.push_back(names.of(group, machine));
  }
  return list_of(all);
}

std::string Narrator::machines() const {
  std::vector<MachineId> all;
  for (const Record& record : records_) std::ranges::copy(machines_of(record), std::back_inserter(all));
  const std::string listed = list_machines(*names_, group_of(records_.front()), all);
  return listed.empty() ? one_or_many("a machine", "machines") : listed;
}

int Narrator::pods() const {
  int total = 0;
  for (const Record& record : records_) {
    if (const auto* deletion = record.as<record::MachineDeleting>()) total += deletion->pods;
    if (const auto* start = record.as<record::ScaleDownStarted>()) total += start->pods;
  }
  return total;
}

std::string Narrator::lasting(Time until) const {
  return until > at_ && until < kNever ? " for " + format_rounded(until - at_) : "";
}

}  // namespace scalerace
