#include "import/series/time_cell.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "import/series/units.h"
#include "input/text.h"

namespace scalerace::series {
namespace {

using Form = TimeCell::Form;

constexpr std::array kMonths{"jan", "feb", "mar", "apr", "may", "jun",
                             "jul", "aug", "sep", "oct", "nov", "dec"};
constexpr std::array kWeekdays{"mon", "tue", "wed", "thu", "fri", "sat", "sun"};

// `08`, `0805`, `080530` or, with milliseconds, `080530250`, as the same with colons.
std::string with_colons(std::string_view text) {
  std::string_view rest = text;
  const std::string_view digits = take_digits(rest);
  if (rest.starts_with(':')) return std::string(text);
  if (digits.size() == 2) return fmt::format("{}:00{}", digits, rest);
  if (digits.size() == 4) return fmt::format("{}:{}{}", digits.substr(0, 2), digits.substr(2), rest);
  if (digits.size() != 6 && digits.size() != 9) return std::string(text);
  return fmt::format("{}:{}:{}{}{}{}", digits.substr(0, 2), digits.substr(2, 2), digits.substr(4, 2),
                     digits.size() > 6 ? "." : "", digits.substr(6), rest);
}

// `14:05`, `2:05:30.5 pm`, `14:05:30+01:00`, `140530z`: the time from midnight UTC.
std::optional<Duration> time_of_day(std::string_view written, Duration zone) {
  if (written.empty()) return -zone;
  const std::string spelled = with_colons(written);
  std::string_view text = spelled;
  std::optional<Duration> time = take_time_of_day(text, Seconds::kOptional);
  if (!time) return std::nullopt;
  take_any_of(text, " \xc2\xa0\xe2\x80\xaf");  // spreadsheets put no-break spaces before AM and PM
  if (const bool afternoon = take(text, "pm"); afternoon || take(text, "am")) {
    if (*time < 1h || *time >= 13h) return std::nullopt;
    time = *time % 12h + (afternoon ? 12h : 0h);
  }
  const std::optional<Duration> offset = text.empty() ? zone : zone_offset(text);
  return offset ? std::optional(*time - *offset) : std::nullopt;
}

struct DateParts {
  std::array<std::string_view, 3> numbers;  // the last is empty where the month has a name
  int named_month = 0;
  bool dotted = false;
};

// `20241214`, which the time of day may follow at once.
std::optional<DateParts> take_compact_date(std::string_view& text) {
  const int date = text.size() >= 8 ? value_of(text.substr(0, 8)) : -1;
  if (date < 1970'00'00 || date >= 2100'00'00) return std::nullopt;
  const DateParts parts{{text.substr(0, 4), text.substr(4, 2), text.substr(6, 2)}};
  text.remove_prefix(8);
  take_any_of(text, " t_-");
  return parts;
}

std::optional<DateParts> take_date(std::string_view& text) {
  if (std::optional<DateParts> compact = take_compact_date(text)) return compact;
  DateParts parts;
  for (size_t count = 0; count + (parts.named_month > 0 ? 1 : 0) < 3;) {
    const std::string_view gap = take_any_of(text, " ,-/.");
    parts.dotted = parts.dotted || gap.starts_with('.');
    if (const std::string_view digits = take_digits(text); !digits.empty()) {
      parts.numbers.at(count++) = digits;
      continue;
    }
    const std::string_view word =
        take_while(text, [](char letter) { return letter >= 'a' && letter <= 'z'; }).substr(0, 3);
    const auto* month = std::ranges::find(kMonths, word);
    if (month != kMonths.end() && parts.named_month == 0) {
      parts.named_month = static_cast<int>(month - kMonths.begin()) + 1;
    } else if (std::ranges::count(kWeekdays, word) == 0) {
      return std::nullopt;
    }
  }
  take_any_of(text, " ,t@_");
  return parts;
}

std::optional<Duration> midnight(std::string_view year, int month, int day) {
  if (year.size() != 2 && year.size() != 4) return std::nullopt;
  return midnight_of(value_of(year) + (year.size() == 2 ? 2000 : 0), month, day);
}

TimeCell certain(Form form, std::optional<Duration> time) { return {form, time, time}; }

TimeCell dates_of(const DateParts& parts) {
  const auto& n = parts.numbers;
  const bool year_first = n[0].size() == 4;
  if (parts.named_month > 0) {
    return certain(Form::kCalendar,
                   midnight(n[year_first ? 0 : 1], parts.named_month, value_of(n[year_first ? 1 : 0])));
  }
  if (year_first) return certain(Form::kCalendar, midnight(n[0], value_of(n[1]), value_of(n[2])));
  const std::optional<Duration> day_first = midnight(n[2], value_of(n[1]), value_of(n[0]));
  // Wherever dates are written with dots, the day comes first.
  if (parts.dotted) return certain(Form::kCalendar, day_first);
  return {Form::kCalendar, day_first, midnight(n[2], value_of(n[0]), value_of(n[1]))};
}

std::optional<TimeCell> calendar_time(std::string_view cell, Duration zone) {
  const std::string lower = lower_case(cell);
  std::string_view text = lower;
  const std::optional<DateParts> parts = take_date(text);
  const std::optional<Duration> clock = parts ? time_of_day(text, zone) : std::nullopt;
  if (!clock) return std::nullopt;
  TimeCell time = dates_of(*parts);
  if (!time.day_first && !time.month_first) return std::nullopt;
  if (time.day_first) *time.day_first += *clock;
  if (time.month_first) *time.month_first += *clock;
  return time;
}

// `1.5 min`, `2 hours`.
std::optional<Duration> offset_with_unit(std::string_view text) {
  const std::optional<double> number = parse_number(take_any_of(text, "0123456789."));
  if (!number) return std::nullopt;
  const Unit unit = unit_named(trimmed(text));
  if (unit.kind != Unit::Kind::kTime || *number * unit.factor >= 1e8) return std::nullopt;
  return Duration(std::llround(*number * unit.factor * 1e6));
}

// The unit follows from the size. Outside these years, the number is more likely a date in some other form,
// such as `141220240800`.
std::optional<TimeCell> epoch_time(double number) {
  constexpr double kYear1990 = 631'152'000;
  constexpr double kYear2039 = 2'177'452'800;
  while (number >= 1e11) number /= 1e3;
  if (number < kYear1990 || number >= kYear2039) return std::nullopt;
  return certain(Form::kEpoch, Duration(std::llround(number * 1e6)));
}

std::optional<TimeCell> numbered_time(std::string_view text, double number, const TimeHeading& heading) {
  if (number < 0 || number >= 1e20) return std::nullopt;
  const double seconds = number * heading.seconds.value_or(1);
  const std::optional<TimeCell> offset =
      seconds < 1e8 ? std::optional(certain(Form::kOffset, Duration(std::llround(seconds * 1e6))))
                    : std::nullopt;
  if (offset && (heading.seconds || number < 1e7)) return offset;
  std::optional<TimeCell> epoch = epoch_time(number);
  if (text.ends_with(".0")) text.remove_suffix(2);  // as a data frame writes whole numbers
  const std::optional<TimeCell> date =
      heading.says_epoch || contains(text, ".") ? std::nullopt : calendar_time(text, heading.zone);
  if (date && (!epoch || heading.says_date)) return date;
  if (epoch) epoch->may_be_date = date.has_value();
  return epoch ? epoch : offset;
}

constexpr std::string_view kBetweenWords = " _-.,/()[]";

// In lower case, with `elapsedMs` as two words.
std::string spaced_words(std::string_view text) {
  std::string words;
  for (const char letter : text) {
    if (letter >= 'A' && letter <= 'Z' && !words.empty() && words.back() >= 'a') words += ' ';
    words += letter;
  }
  return lower_case(words);
}

// The first unit counts, as in `minute_of_day` or `hours since start`.
std::optional<double> seconds_in(const std::vector<std::string_view>& words) {
  for (const std::string_view word : words) {
    if (word == "m") return 60;
    if (const Unit unit = unit_named(word); unit.kind == Unit::Kind::kTime) return unit.factor;
  }
  return std::nullopt;
}

bool names_zone(std::string_view word) {
  return is_one_of(word, {"local", "cet", "cest", "eet", "eest", "bst", "est", "edt", "cst", "cdt", "mst",
                          "mdt", "pst", "pdt", "ist", "jst", "aest"});
}

std::string_view in_last_brackets(std::string_view text) {
  const size_t open = text.find_last_of("([");
  if (open == std::string_view::npos) return {};
  return trimmed(text.substr(open + 1, text.find_first_of(")]", open) - open - 1));
}

}  // namespace

std::optional<Duration> zone_offset(std::string_view text) {
  take_any_of(text, " ");
  if (take(text, "utc") || take(text, "gmt") || take(text, "z")) take_any_of(text, " ");
  if (text.empty()) return 0s;
  const std::optional<Duration> offset = take_offset(text);
  // Go prints the zone's name after its offset.
  return text.empty() || text.starts_with(' ') ? offset : std::nullopt;
}

std::optional<TimeCell> parse_time_cell(std::string_view text, const TimeHeading& heading) {
  constexpr size_t kLongestTime = 64;
  if (text.empty() || text.size() > kLongestTime) return std::nullopt;
  // No number or duration has a colon.
  if (contains(text, ":")) return calendar_time(text, heading.zone);
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  if (const std::optional<double> number = parse_number(pointed))
    return numbered_time(pointed, *number, heading);
  if (const std::optional<Duration> offset = parse_duration(text); offset >= 0s)
    return certain(Form::kOffset, offset);
  if (const std::optional<Duration> offset = offset_with_unit(text)) return certain(Form::kOffset, offset);
  return calendar_time(text, heading.zone);
}

TimeHeading parse_time_heading(std::string_view text) {
  const std::string lower = lower_case(text);
  const std::string spaced = spaced_words(text);
  const std::string_view bracket = in_last_brackets(lower);
  const std::vector<std::string_view> words = tokens_of(spaced, kBetweenWords);
  TimeHeading heading{.seconds = seconds_in(tokens_of(bracket, " ,")),
                      .says_epoch = contains_any(lower, {"epoch", "unix"})};
  if (contains(lower, "yy")) return {.says_date = true};
  const size_t utc = std::min(lower.find("utc"), lower.find("gmt"));
  const std::string_view zone_text =
      utc == std::string::npos ? bracket
                               : std::string_view(lower).substr(utc, lower.find_first_of(")]", utc) - utc);
  const std::optional<Duration> zone = zone_offset(zone_text);
  heading.zone = zone.value_or(0s);
  if (!heading.seconds && !zone && !contains_any(bracket, {"epoch", "unix", "iso", "rfc"}))
    heading.unknown = in_last_brackets(text);
  if (!heading.seconds) heading.seconds = seconds_in(words);
  for (const std::string_view word : words) {
    if (!heading.seconds && is_one_of(word, {"month", "months", "year", "years", "tick", "ticks", "hhmm"})) {
      heading.unknown = word;
    }
    if (heading.unknown.empty() && utc == std::string::npos && names_zone(word)) heading.unknown = word;
  }
  heading.says_date = !heading.says_epoch && (contains(lower, "date") || heading.seconds >= 3600);
  return heading;
}

int time_heading_rank(std::string_view text) {
  constexpr size_t kLongestHeading = 64;
  if (text.empty() || text.size() > kLongestHeading || is_digit(text.front())) return 0;
  const Heading heading = parse_heading(text);
  const auto names_time = [](std::string_view name) {
    return is_one_of(lower_case(name), {"time", "timestamp", "ts", "date", "datetime", "epoch", "seconds"});
  };
  const bool has_time_unit = heading.unit && heading.unit->kind == Unit::Kind::kTime;
  if (names_time(text) || (names_time(heading.stem) && (has_time_unit || heading.in_brackets))) return 2;
  return has_time_unit && is_one_of(lower_case(heading.stem), {"", "t", "elapsed", "offset"}) ? 1 : 0;
}

}  // namespace scalerace::series
