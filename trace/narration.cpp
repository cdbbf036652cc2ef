#include "trace/narration.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <vector>

#include "input/words.h"

namespace scalerace {

std::string narrate(const Record& record, const Names& names) { return narrate({&record, 1}, names); }

std::string narrate(std::span<const Record> records, const Names& names) {
  std::string words =
      records.front().what.type().describe(records.front().what.data(), Narration{records, names});
  const Duration span = records.back().at - records.front().at;
  return span > kOneMoment ? fmt::format("{} (over {})", words, format_rounded(span)) : words;
}

// A step has the time of its first record. So a later record joins it only if it is the last step, and then
// nothing is told before its cause.
void Story::add(const Record& record) {
  constexpr Duration kLongestStep = 10s;
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    if (record.at - step->front().at > (step == steps_.rbegin() ? kLongestStep : kOneMoment)) break;
    if (alike(step->front(), record)) return step->push_back(record);
  }
  if (steps_.size() == most_steps_) {
    whole_ = false;
    if (keep_ == Keep::kFirst) return;
    steps_.pop_front();
  }
  steps_.push_back({record});
}

std::vector<Narrated> Story::tell(const Names& names) const {
  std::vector<Narrated> told;
  told.reserve(steps_.size());
  for (const std::vector<Record>& step : steps_) told.push_back({step.front(), narrate(step, names)});
  return told;
}

std::string list_machines(const Names& names, GroupId group, const std::vector<MachineId>& machines) {
  std::vector<std::string> all;
  for (const MachineId machine : std::set(machines.begin(), machines.end())) {
    if (group.valid() || names.machines.contains(machine)) all.push_back(names.of(group, machine));
  }
  return list_of(all);
}

std::string Narration::machines() const {
  std::vector<MachineId> all;
  for (const Record& record : records) std::ranges::copy(machines_of(record), std::back_inserter(all));
  const std::string listed = list_machines(names, group_of(records.front()), all);
  return listed.empty() ? one_or_many("a machine", "machines") : listed;
}

int Narration::pods() const {
  int total = 0;
  for (const Record& record : records) {
    if (const auto* deletion = record.as<record::MachineDeleting>()) total += deletion->pods;
    if (const auto* start = record.as<record::ScaleDownStarted>()) total += start->pods;
  }
  return total;
}

std::string Narration::lasting(Time until) const {
  return until > at && until < kNever ? " for " + format_rounded(until - at) : "";
}

std::string count_change(const std::string& what, int from, int to) {
  if (from == to) return fmt::format("had {} at {}", what, to);
  return fmt::format("{} {} from {} to {}", to > from ? "raised" : "lowered", what, from, to);
}

std::string nonzero_counts(std::initializer_list<std::pair<int, const char*>> counts) {
  std::string text;
  for (const auto& [count, word] : counts) {
    if (count != 0) text += fmt::format(", {} {}", count, word);
  }
  return text;
}

}  // namespace scalerace
