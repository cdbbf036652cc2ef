#include "import/logs/guess/scenario_builder.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "input/limits.h"
#include "input/yaml_reader.h"
#include "sim/random.h"

namespace scalerace::guess {

ScenarioBuilder::ScenarioBuilder(const logs::History& of)
    : history(of), settings(of), lines(of.targets.size()), arrivals(of.targets.size()) {
  std::set<MachineId> known;
  for (const logs::Fact& fact : history.logs.facts) {
    const GroupId group = history.inventory.group_of(fact);
    if (!group.valid()) continue;
    lines[group.index()].push_back(&fact);
    // A node that the first loop did not list is new.
    if (!history.inventory.lists_node(fact) && fact.kind != logs::MessageKind::kJoined) continue;
    const MachineId machine = history.inventory.machine(fact);
    if (!history.inventory[machine].there_at_start && known.insert(machine).second)
      arrivals[group.index()].push_back(fact.at);
  }
}

void ScenarioBuilder::set(const std::vector<std::string>& path, Value value, const std::string& why) {
  Value* field = &document;
  for (const std::string& key : path) field = &field->edit(key);
  *field = std::move(value);
  if (!why.empty()) comments[fmt::format("{}", fmt::join(path, "."))] = why;
}

void ScenarioBuilder::add_event(Time at, std::string_view fixed, std::vector<Member> fields,
                                std::string why) {
  Value event = yaml_value(fmt::format("{{at: 0s, {}}}", fixed));
  event.set("at", time(at));
  for (auto& [key, value] : fields) event.set(key, std::move(value));
  events.emplace(at, std::pair(std::move(event), std::move(why)));
}

void ScenarioBuilder::add_scale(Time at, const std::string& workload, int replicas, std::string why) {
  add_event(at, "do: scale", {{"workload", Value::string(workload)}, {"replicas", Value::integer(replicas)}},
            std::move(why));
}

std::string ScenarioBuilder::cite(std::string_view what, const logs::Fact* line) const {
  if (line == nullptr) return fmt::format("{}.", what);
  const std::filesystem::path file = history.logs.files.at(static_cast<size_t>(line->source.file)).name;
  return fmt::format("{} ({}:{}).", what, file.filename().string(), line->source.line);
}

std::string ScenarioBuilder::guess(std::string_view why, const logs::Fact* line) const {
  return "Guess: " + cite(why, line);
}

Value ScenarioBuilder::time(Time at) const { return duration_value(std::max<Time>(at + lead, 0s)); }

std::string ScenarioBuilder::name_of(GroupId group) const { return legal_name(history.names.of(group)); }

std::string legal_name(std::string_view name) {
  std::string legal;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    legal += byte < ' ' || byte > '~' || byte == '{' ? fmt::format("%{:02x}", byte) : std::string(1, letter);
  }
  if (legal.size() <= limits::kNameBytes) return legal;
  // The hash separates names that differ only in the part that is cut off.
  return fmt::format("{}%{:x}", legal.substr(0, limits::kNameBytes / 2), Random(0).stream(name).next());
}

Value text_value(std::string_view text) { return Value::string(std::string(text)); }

Value yaml_value(const std::string& yaml) { return parse_yaml(yaml, "the written scenario"); }

Value duration_value(Duration length) {
  using Tenths = std::chrono::duration<int64_t, std::deci>;
  return Value::string(format_duration(std::chrono::round<Tenths>(length)));
}

}  // namespace scalerace::guess
