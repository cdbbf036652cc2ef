#include "import/logs/stamp.h"

#include "input/text.h"

namespace scalerace::logs {

std::optional<Stamp> take_dated_stamp(std::string_view& text) {
  // Go prints a time that is not set as the year 1.
  if (text < "1970") return std::nullopt;
  const std::optional<DateTime> read = take_date_time(text);
  if (!read) return std::nullopt;
  return Stamp{read->time, read->has_zone ? Clock::kUtc : Clock::kLocal};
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
  constexpr size_t kDateLength = 4;
  if (text.size() <= kDateLength || text[kDateLength] != ' ') return std::nullopt;
  const int date = value_of(text.substr(0, kDateLength));
  const auto midnight = midnight_of(kLeapYear, date / 100, date % 100);
  if (!midnight) return std::nullopt;
  std::string_view rest = text.substr(kDateLength + 1);
  const auto time = take_time_of_day(rest);
  if (!time) return std::nullopt;
  text = rest;
  return Stamp{*midnight + *time, Clock::kYearless};
}

std::optional<Stamp> parse_stamp(std::string_view text) {
  skip_blanks(text);
  const auto stamp = take_dated_stamp(text);
  return stamp ? stamp : take_epoch(text);
}

std::chrono::year_month_day date_of(Duration since_1970) {
  return std::chrono::sys_days(std::chrono::floor<std::chrono::days>(since_1970));
}

std::optional<Duration> in_year(Duration yearless, std::chrono::year year) {
  const auto date = date_of(yearless);
  const auto midnight =
      midnight_of(static_cast<int>(year), static_cast<int>(static_cast<unsigned>(date.month())),
                  static_cast<int>(static_cast<unsigned>(date.day())));
  if (!midnight) return std::nullopt;
  return *midnight + yearless % 24h;
}

Stamp complete(Stamp inner, Stamp wrapper) {
  if (inner.clock == Clock::kUtc || !gives_year(wrapper.clock)) return inner;
  // Zones differ by whole quarters of an hour, and a wrapper's time is a little after the message's.
  using Quarters = std::chrono::duration<int64_t, std::ratio<900>>;
  const Duration shift = std::chrono::round<Quarters>(wrapper.time - inner.time);
  return {inner.time + shift, wrapper.clock};
}

}  // namespace scalerace::logs
