#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/logs/history/history.h"
#include "import/logs/logged_settings.h"
#include "scenarios/format/writer.h"

namespace scalerace::guess {

// A scenario file in the making. All times that it is given are those of the logs.
struct Draft {
  explicit Draft(const logs::History& of);

  // Sets the field at a path of keys. `why` goes above it, if it is not empty.
  void set(const std::vector<std::string>& path, Value value, const std::string& why = {});
  void add_event(Time at, std::string_view kind, std::vector<Member> fields, std::string why);

  // `Guess: WHY (FILE:LINE)`, and the same without the first word.
  std::string guess(std::string_view why, const logs::Fact* line = nullptr) const;
  std::string cite(std::string_view what, const logs::Fact* line) const;
  Value time(Time at) const;
  std::string name_of(GroupId group) const;
  Duration scan_interval() const { return settings.autoscaler.flags.scan_interval; }

  const logs::History& history;
  LoggedSettings settings;
  std::vector<std::vector<const logs::Fact*>> lines;  // by group
  std::vector<std::vector<Time>> arrivals;            // by group, when each new node was first seen
  Duration lead{};                                    // the scenario begins this long before the logs
  std::vector<Duration> boot_times;                   // by group, from an order to its Ready node

  Value document = Value::map();
  Comments comments;
  std::multimap<Time, std::pair<Value, std::string>> events;
  std::vector<NamedSeries> observed;
};

// With `%1b` and the like for the bytes that no real name has, and cut if it is too long.
std::string legal_name(std::string_view name);
Value text_value(std::string_view text);
Value duration_value(Duration length);  // to a tenth of a second

// In this order.
void add_controllers(Draft& draft);
void add_groups(Draft& draft);
void add_demand(Draft& draft);
void add_scaled_workloads(Draft& draft);
void add_faults(Draft& draft);

}  // namespace scalerace::guess
