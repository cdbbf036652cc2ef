#include <date/tz.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "import/logs/forms/prefixes.h"
#include "import/logs/logs.h"
#include "input/input_error.h"

namespace scalerace::logs {
namespace {

using std::chrono::years;
using Year = std::chrono::year;

// For logs that give no year. A result must not depend on the day on which it is made.
constexpr Year kAssumedYear{2025};
constexpr Year kAssumedLeapYear{2024};

Zone fixed_zone(Duration offset) {
  return [offset](Duration local) { return local - offset; };
}

std::chrono::year_month_day date_of(Duration since_1970) {
  return std::chrono::sys_days(std::chrono::floor<std::chrono::days>(since_1970));
}

// Empty for 29 February of a common year.
std::optional<Duration> in_year(Duration yearless, Year year) {
  const auto date = year / date_of(yearless).month() / date_of(yearless).day();
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch() + yearless % 24h;
}

// The earliest yearless time. Logs that pass a year's end begin after the longest stretch without lines.
std::optional<Duration> first_yearless(const Logs& logs) {
  std::set<std::chrono::days> days;
  for (const Fact& fact : logs.facts) {
    if (fact.clock == Clock::kYearless) days.insert(std::chrono::floor<std::chrono::days>(fact.at));
  }
  if (days.empty()) return std::nullopt;
  auto first = *days.begin();
  auto previous = *days.rbegin() - std::chrono::days{366};
  std::chrono::days longest{0};
  for (const auto day : days) {
    if (day - previous > longest) {
      longest = day - previous;
      first = day;
    }
    previous = day;
  }
  return first;
}

// A time with its year: from a date inside a message, else from a line of another form.
std::optional<Duration> dated_time(const Logs& logs) {
  std::optional<Duration> time;
  for (const Fact& fact : logs.facts) {
    if (fact.kind == kDate) {
      if (const auto stamp = parse_stamp(std::string(*fact.text) + " 12:00:00")) return stamp->time;
    }
    if (!time && gives_year(fact.clock)) time = fact.at;
  }
  return time;
}

Year first_year(Logs& logs, Duration first) {
  if (const auto dated = dated_time(logs)) {
    const Year year = date_of(*dated).year();
    const auto distance = [&](Year candidate) {
      const auto time = in_year(first, candidate);
      return time ? std::chrono::abs(*time - *dated) : Duration::max();
    };
    return std::ranges::min({year, year - years{1}, year + years{1}}, {}, distance);
  }
  const bool leap = std::ranges::any_of(logs.facts, [](const Fact& fact) {
    return fact.clock == Clock::kYearless && !in_year(fact.at, kAssumedYear);
  });
  const Year year = leap ? kAssumedLeapYear : kAssumedYear;
  logs.assumptions.push_back(
      fmt::format("No line gives the year, so {} is assumed. Set it with --year.", static_cast<int>(year)));
  return year;
}

// That of the dates which Go prints inside messages.
Zone zone_of_messages(const Logs& logs) {
  for (const Fact& fact : logs.facts) {
    std::string_view text = *fact.name;
    if (fact.kind != kDate || fact.clock != Clock::kYearless) continue;
    if (const auto offset = take_offset(text)) return fixed_zone(*offset);
  }
  return {};
}

void give_years(Logs& logs, std::optional<int> given) {
  const auto first = first_yearless(logs);
  if (!first) return;
  const Year year = given ? Year{*given} : first_year(logs, *first);
  for (Fact& fact : logs.facts) {
    if (fact.clock != Clock::kYearless) continue;
    const Year own = fact.at < *first ? year + years{1} : year;
    const auto time = in_year(fact.at, own);
    if (!time) {
      throw InputError(
          {logs.files.at(static_cast<size_t>(fact.source.file)).name, static_cast<int>(fact.source.line)},
          fmt::format("{} has no 29 February", static_cast<int>(own)),
          "Give the year in which the logs begin with --year.");
    }
    fact.at = *time;
  }
}

void give_zones(Logs& logs, const Zone& given) {
  const Zone of_messages = zone_of_messages(logs);
  bool assumed = false;
  for (Fact& fact : logs.facts) {
    if (fact.clock != Clock::kLocal && fact.clock != Clock::kYearless) continue;
    const Zone& zone = given || fact.clock == Clock::kLocal ? given : of_messages;
    if (zone) fact.at = zone(fact.at);
    assumed = assumed || !zone;
    fact.clock = Clock::kUtc;
  }
  if (assumed) logs.assumptions.emplace_back("Times without a zone are taken as UTC. Set it with --tz.");
}

void place_ages(Logs& logs) {
  std::optional<Duration> end;
  for (const Fact& fact : logs.facts) {
    if (fact.clock == Clock::kUtc) end = std::max(end.value_or(fact.at), fact.at);
  }
  if (!end || std::ranges::count(logs.facts, Clock::kAge, &Fact::clock) == 0) return;
  for (Fact& fact : logs.facts) {
    if (std::exchange(fact.clock, Clock::kUtc) == Clock::kAge) fact.at += *end;
  }
  logs.assumptions.emplace_back(
      "Events that have only ages are counted back from the last line with a time. Export them with -o json "
      "for their real times.");
}

}  // namespace

Zone find_zone(const std::string& name) {
  std::string_view text = name;
  if (name == "UTC" || name == "utc") return fixed_zone(0s);
  if (const auto offset = take_offset(text); offset && text.empty()) return fixed_zone(*offset);
  try {
    const date::time_zone* zone = date::locate_zone(name);
    return [zone](Duration local) {
      return zone->to_sys(date::local_time<Duration>(local), date::choose::earliest).time_since_epoch();
    };
  } catch (const std::runtime_error&) {
    throw InputError({"--tz " + name}, "this machine knows no such time zone",
                     "Give a name such as Europe/Berlin, or an offset such as +01:00.");
  }
}

void date_facts(Logs& logs, std::optional<int> year, const Zone& zone) {
  give_years(logs, year);
  give_zones(logs, zone);
  place_ages(logs);
}

}  // namespace scalerace::logs
