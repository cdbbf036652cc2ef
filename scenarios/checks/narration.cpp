#include "scenarios/checks/narration.h"

#include <set>
#include <vector>

#include "scenarios/checks/narrator.h"
#include "scenarios/checks/subjects.h"
#include "scenarios/format/words.h"

namespace scalerace {

std::string narrate(const Record& record, const Names& names) { return narrate({&record, 1}, names); }

std::string narrate(std::span<const Record> records, const Names& names) {
  return std::visit(Narrator(records, names), records.front().what);
}

std::string Narrator::machines() const {
  std::vector<std::string> all;
  std::set<MachineId> told;
  for (const Record& record : records_) {
    const GroupId group = group_of(record);
    for (const MachineId machine : machines_of(record)) {
      if (!told.insert(machine).second) continue;
      if (group.valid() || names_->machines.contains(machine)) all.push_back(names_->of(group, machine));
    }
  }
  return all.empty() ? one_or_many("a machine", "machines") : list_of(all);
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
