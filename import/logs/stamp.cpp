#include "import/logs/stamp.h"

#include "input/text.h"

namespace scalerace::logs {
namespace {

// Negative unless the text starts with that many digits.
int take_fixed(std::string_view& text, size_t width) {
  const int value = text.size() < width ? -1 : value_of(text.substr(0, width));
  if (value >= 0) text.remove_prefix(width);
  return value;
}

// The first `places` digits as a number, padded with zeros.
int64_t leading_digits(std::string_view digits, size_t places) {
  int64_t value = 0;
  for (size_t place = 0; place < places; ++place) {
    value = value * 10 + (place < digits.size() ? digits[place] - '0' : 0);
  }
  return value;
}

std::optional<Duration> take_time_of_day(std::string_view& text) {
  const int hour = take_fixed(text, 2);
  const int minute = take(text, ":") ? take_fixed(text, 2) : -1;
  const int second = take(text, ":") ? take_fixed(text, 2) : -1;
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 60) return std::nullopt;
  Duration time = hour * 1h + minute * 1min + second * 1s;
  if (text.size() > 1 && (text[0] == '.' || text[0] == ',') && is_digit(text[1])) {
    text.remove_prefix(1);
    time += Duration(leading_digits(take_digits(text), 6));
  }
  return time;
}

std::optional<Duration> midnight_of(std::chrono::year year, int month, int day) {
  if (month < 1 || day < 1 || year < std::chrono::year{1970}) return std::nullopt;
  const std::chrono::year_month_day date = year / month / day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch();
}

bool take_date_separator(std::string_view& text) { return take(text, "-") || take(text, "/"); }

}  // namespace

std::optional<Duration> take_offset(std::string_view& text) {
  if (take(text, "Z") || take(text, "z")) return 0s;
  std::string_view rest = text;
  const bool behind = take(rest, "-");
  if (!behind && !take(rest, "+")) return std::nullopt;
  const int hours = take_fixed(rest, 2);
  take(rest, ":");
  const int minutes = take_fixed(rest, 2);
  if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59) return std::nullopt;
  text = rest;
  return (hours * 1h + minutes * 1min) * (behind ? -1 : 1);
}

std::optional<Stamp> take_date_time(std::string_view& text) {
  std::string_view rest = text;
  const int year = take_fixed(rest, 4);
  const int month = take_date_separator(rest) ? take_fixed(rest, 2) : -1;
  const int day = take_date_separator(rest) ? take_fixed(rest, 2) : -1;
  const auto midnight = midnight_of(std::chrono::year{year}, month, day);
  if (!midnight || !(take(rest, "T") || take(rest, " ") || take(rest, "t"))) return std::nullopt;
  const auto time = take_time_of_day(rest);
  if (!time) return std::nullopt;
  text = rest;
  if (rest.starts_with(" +") || rest.starts_with(" -")) rest.remove_prefix(1);
  const auto offset = take(rest, " UTC") ? 0s : take_offset(rest);
  if (!offset) return Stamp{*midnight + *time, Clock::kLocal};
  text = rest;
  return Stamp{*midnight + *time - *offset, Clock::kUtc};
}

std::optional<Stamp> take_epoch(std::string_view& text) {
  constexpr size_t kSecondDigits = 10;  // from 2001 to 2286
  constexpr size_t kMicrosecondDigits = 16;
  std::string_view rest = text;
  const std::string_view whole = take_digits(rest);
  if (whole.size() < kSecondDigits || whole.size() > 19 || whole.size() % 3 != 1) return std::nullopt;
  int64_t microseconds = leading_digits(whole, kMicrosecondDigits);
  if (take(rest, ".")) {
    const std::string_view fraction = take_digits(rest);
    if (whole.size() < kMicrosecondDigits) {
      microseconds += leading_digits(fraction, kMicrosecondDigits - whole.size());
    }
  }
  text = rest;
  return Stamp{Duration(microseconds), Clock::kUtc};
}

std::optional<Stamp> take_klog_time(std::string_view& text) {
  std::string_view rest = text;
  const int month = take_fixed(rest, 2);
  const int day = take_fixed(rest, 2);
  const auto midnight = midnight_of(kLeapYear, month, day);
  if (!midnight || !take(rest, " ")) return std::nullopt;
  const auto time = take_time_of_day(rest);
  if (!time) return std::nullopt;
  text = rest;
  return Stamp{*midnight + *time, Clock::kYearless};
}

std::optional<Stamp> parse_stamp(std::string_view text) {
  skip_blanks(text);
  const auto stamp = take_date_time(text);
  return stamp ? stamp : take_epoch(text);
}

std::chrono::year_month_day date_of(Duration since_1970) {
  return std::chrono::sys_days(std::chrono::floor<std::chrono::days>(since_1970));
}

std::optional<Duration> in_year(Duration yearless, std::chrono::year year) {
  const auto date = date_of(yearless);
  const auto midnight = midnight_of(year, static_cast<int>(static_cast<unsigned>(date.month())),
                                    static_cast<int>(static_cast<unsigned>(date.day())));
  if (!midnight) return std::nullopt;
  return *midnight + yearless % 24h;
}

Stamp complete(Stamp inner, Stamp wrapper) {
  if (inner.clock == Clock::kUtc || wrapper.clock > Clock::kLocal) return inner;
  // Zones differ by whole quarters of an hour, and a wrapper's time is a little after the message's.
  using Quarters = std::chrono::duration<int64_t, std::ratio<900>>;
  const Duration shift = std::chrono::round<Quarters>(wrapper.time - inner.time);
  return {inner.time + shift, wrapper.clock};
}

}  // namespace scalerace::logs
