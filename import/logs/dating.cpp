#include <date/tz.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "import/logs/forms/prefixes.h"
#include "import/logs/logs.h"
#include "input/input_error.h"

namespace scalerace::logs {
namespace {

using std::chrono::years;
using Year = std::chrono::year;

// How far a date may be ahead of the line that it is compared with, because of time zones and timers.
constexpr Duration kSlack = 48h;

constexpr Year kFirstKubernetesYear{2014};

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

// The year in which the logs begin, if this yearless line is of that year.
Year first_year_by(const Fact& line, Year its_year, Duration first) {
  return line.at < first ? its_year - years{1} : its_year;
}

// A date inside a message may be months old, such as that of the last scale-up, but is never far ahead.
std::optional<Year> year_by_messages(const Logs& logs, Duration first) {
  std::optional<Year> latest;
  for (const Fact& fact : logs.facts) {
    if (fact.kind != kDate || fact.clock != Clock::kYearless) continue;
    const auto stamp = parse_stamp(std::string(*fact.text) + " 12:00:00");
    if (!stamp) continue;
    Year year = date_of(stamp->time - kSlack).year();
    if (in_year(fact.at, year).value_or(Duration::min()) < stamp->time - kSlack) ++year;
    year = first_year_by(fact, year, first);
    latest = std::max(latest.value_or(year), year);
  }
  return latest;
}

// The year that puts them nearest to a line of another form.
std::optional<Year> year_by_other_lines(const Logs& logs, Duration first) {
  const auto dated = std::ranges::find_if(logs.facts, gives_year, &Fact::clock);
  if (dated == logs.facts.end()) return std::nullopt;
  const Year year = date_of(dated->at).year();
  const auto distance = [&](Year candidate) {
    const auto time = in_year(first, candidate);
    return time ? std::chrono::abs(*time - dated->at) : Duration::max();
  };
  return std::ranges::min({year, year - years{1}, year + years{1}}, {}, distance);
}

// A pipe is being written now. So is, for all that is known, a file to which an archive gave a time in 1970.
Duration written_at(const FileSummary& file) {
  struct stat status{};
  const bool is_file = stat(file.name.c_str(), &status) == 0 && S_ISREG(status.st_mode);
  const std::chrono::seconds modified(status.st_mtime);
  if (is_file && date_of(modified).year() >= kFirstKubernetesYear) return modified;
  return std::chrono::floor<Duration>(std::chrono::system_clock::now().time_since_epoch());
}

// The latest year in which every line is older than its file.
Year year_by_files(const Logs& logs, Duration first) {
  std::vector<Duration> written(logs.files.size());
  std::ranges::transform(logs.files, written.begin(), written_at);
  const auto fits = [&](Year year) {
    return std::ranges::all_of(logs.facts, [&](const Fact& fact) {
      if (fact.clock != Clock::kYearless) return true;
      const auto time = in_year(fact.at, fact.at < first ? year + years{1} : year);
      return time && *time <= written[static_cast<size_t>(fact.source.file)] + kSlack;
    });
  };
  const Year latest = date_of(std::ranges::min(written) + kSlack).year() + years{1};
  for (Year year = latest; year >= kFirstKubernetesYear; --year) {
    if (fits(year)) return year;
  }
  return latest - years{1};
}

Year first_year(Logs& logs, Duration first) {
  if (const auto year = year_by_other_lines(logs, first)) return *year;
  if (const auto year = year_by_messages(logs, first)) return *year;
  const Year year = year_by_files(logs, first);
  logs.assumptions.push_back(fmt::format(
      "No line gives the year, so {} is assumed, from when the files were written. Set it with --year.",
      static_cast<int>(year)));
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
