#include "scenarios/run/timeline/guess/draft.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

namespace scalerace::guess {
namespace {

using logs::Says;

// A verbose autoscaler names every node in every loop, so one that it names late is new.
bool shows_arrival(const logs::Fact& fact, std::optional<Time> first_listing) {
  if (fact.says == Says::kJoined) return true;
  const bool lists_node = fact.says == Says::kNodeSeen || fact.says == Says::kAtMinimum;
  return lists_node && first_listing && fact.at > *first_listing + 2s;
}

}  // namespace

Draft::Draft(const logs::History& of)
    : history(of), settings(of), lines(of.targets.size()), arrivals(of.targets.size()) {
  std::set<MachineId> known;
  std::optional<Time> first_listing;
  for (const logs::Fact& fact : history.logs.facts) {
    const GroupId group = history.census.group_of(fact);
    if (!group.valid()) continue;
    lines[group.index()].push_back(&fact);
    if (fact.says != Says::kJoined && fact.says != Says::kNodeSeen && fact.says != Says::kAtMinimum) continue;
    const bool first_sight = known.insert(history.census.machine(*fact.name, fact.at)).second;
    if (first_sight && shows_arrival(fact, first_listing)) arrivals[group.index()].push_back(fact.at);
    if (!first_listing && fact.says != Says::kJoined && history.census.has(Says::kLoop))
      first_listing = fact.at;
  }
}

void Draft::set(const std::vector<std::string>& path, Value value, const std::string& why) {
  Value* field = &document;
  for (const std::string& key : path) field = &field->edit(key);
  *field = std::move(value);
  if (!why.empty()) comments[fmt::format("{}", fmt::join(path, "."))] = why;
}

void Draft::add_event(Time at, std::string_view kind, std::vector<Member> fields, std::string why) {
  fields.insert(fields.begin(), {{"at", time(at)}, {"do", Value::string(std::string(kind))}});
  events.emplace(at, std::pair(Value::map(std::move(fields)), std::move(why)));
}

std::string Draft::cite(std::string_view what, const logs::Fact* line) const {
  if (line == nullptr) return fmt::format("{}.", what);
  const std::filesystem::path file = history.logs.files.at(static_cast<size_t>(line->source.file)).name;
  return fmt::format("{} ({}:{}).", what, file.filename().string(), line->source.line);
}

std::string Draft::guess(std::string_view why, const logs::Fact* line) const {
  return "Guess: " + cite(why, line);
}

Value Draft::time(Time at) const { return duration_value(std::max<Time>(at + lead, 0s)); }

Value duration_value(Duration length) {
  using Tenths = std::chrono::duration<int64_t, std::deci>;
  return Value::string(format_duration(std::chrono::round<Tenths>(length)));
}

}  // namespace scalerace::guess
