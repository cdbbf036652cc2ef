#include "input/date_time.h"

#include <date/date.h>

#include "input/text.h"

namespace scalerace {
namespace {

// Negative unless the text starts with one or two digits.
int take_field(std::string_view& text) {
  if (text.empty() || !is_digit(text[0])) return -1;
  const bool has_two = text.size() > 1 && is_digit(text[1]);
  const int value = has_two ? (text[0] - '0') * 10 + (text[1] - '0') : text[0] - '0';
  text.remove_prefix(has_two ? 2 : 1);
  return value;
}

int take_date_field(std::string_view& text) {
  return take(text, "-") || take(text, "/") ? take_field(text) : -1;
}

}  // namespace

std::optional<Duration> midnight_of(int year, int month, int day) {
  if (year < 0 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch();
}

std::optional<Duration> take_time_of_day(std::string_view& text, Seconds seconds) {
  std::string_view rest = text;
  const int hour = take_field(rest);
  const int minute = take(rest, ":") ? take_field(rest) : -1;
  const bool has_seconds = take(rest, ":");
  if (!has_seconds && seconds == Seconds::kRequired) return std::nullopt;
  const int second = has_seconds ? take_field(rest) : 0;
  if (hour < 0 || minute < 0 || minute > 59 || second < 0 || second > 60) return std::nullopt;
  Duration time = hour * 1h + minute * 1min + second * 1s;
  if (hour > 23 && time != 24h) return std::nullopt;
  if (has_seconds && rest.size() > 1 && (rest[0] == '.' || rest[0] == ',') && is_digit(rest[1])) {
    rest.remove_prefix(1);
    time += Duration(leading_digits(take_digits(rest), 6));
  }
  text = rest;
  return time;
}

std::optional<Duration> take_offset(std::string_view& text) {
  if (take(text, "Z") || take(text, "z")) return 0s;
  std::string_view rest = text;
  const bool behind = take(rest, "-");
  if (!behind && !take(rest, "+")) return std::nullopt;
  const int hours = take_field(rest);
  const int minutes = take(rest, ":") ? take_field(rest) : std::max(take_field(rest), 0);
  if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59) return std::nullopt;
  text = rest;
  return (hours * 1h + minutes * 1min) * (behind ? -1 : 1);
}

std::optional<DateTime> take_date_time(std::string_view& text) {
  std::string_view rest = text;
  const std::string_view year = take_digits(rest);
  if (year.size() != 4) return std::nullopt;
  const int month = take_date_field(rest);
  const auto midnight = midnight_of(value_of(year), month, take_date_field(rest));
  if (!midnight || !(take(rest, "T") || take(rest, " ") || take(rest, "t"))) return std::nullopt;
  const auto time = take_time_of_day(rest);
  if (!time) return std::nullopt;
  text = rest;
  // After a space, anything shorter than `-0800` begins a message.
  const bool is_apart = rest.starts_with(" +") || rest.starts_with(" -");
  if (is_apart) rest.remove_prefix(1);
  const auto offset = take(rest, " UTC") ? 0s : take_offset(rest);
  if (!offset || (is_apart && text.size() - rest.size() < 6)) return DateTime{*midnight + *time};
  text = rest;
  return DateTime{*midnight + *time - *offset, true};
}

std::optional<ClockTime> parse_rfc3339(std::string_view text) {
  text = trimmed(text);
  const std::optional<DateTime> read = take_date_time(text);
  return read && text.empty() ? std::optional(ClockTime(read->time)) : std::nullopt;
}

std::string format_rfc3339(ClockTime time) {
  std::string text = date::format("%FT%T", time);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text + "Z";
}

}  // namespace scalerace
