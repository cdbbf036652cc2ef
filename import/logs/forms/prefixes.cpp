#include "import/logs/forms/prefixes.h"

#include "input/text.h"

namespace scalerace::logs {
namespace {

// Seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by their size.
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

std::optional<Stamp> take_stamp(std::string_view& text) {
  // Go prints a time that is not set as the year 1.
  const std::optional<DateTime> read = text < "1970" ? std::nullopt : take_date_time(text);
  return read ? Stamp{read->time, read->has_zone ? Clock::kUtc : Clock::kLocal} : take_epoch(text);
}

// `1214 21:40:03.859266`, as it follows klog's severity.
std::optional<Stamp> take_klog_time(std::string_view& text) {
  constexpr int kLeapYear = 2000;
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

// `[pod/POD/CONTAINER]`, or logcli's `{label="value"}`.
bool take_pod(Entry& entry) {
  const std::string_view text = entry.text;
  size_t end = std::string_view::npos;
  if (text.starts_with("[pod/")) end = text.find(']');
  if (text.starts_with('{') && text.size() > 1 && text[1] != '"' && text[1] != ' ') end = text.find('}');
  if (end == std::string_view::npos) return false;
  entry.pod = text.substr(0, end);
  entry.text.remove_prefix(end + 1);
  return true;
}

bool take_time(Entry& entry) {
  if (entry.text.empty() || !is_digit(entry.text.front())) return false;
  std::string_view rest = entry.text;
  const auto stamp = take_stamp(rest);
  if (!stamp || !is_one_of(rest.substr(0, 1), {"", " ", "\t", "|"})) return false;
  set_stamp(entry, *stamp);
  entry.text = rest;
  return true;
}

bool take_header(std::string_view rest, Entry& entry) {
  const bool is_error = rest.starts_with('E');
  if (!(take(rest, "I") || take(rest, "W") || take(rest, "E") || take(rest, "F"))) return false;
  const auto stamp = take_klog_time(rest);
  const size_t end = rest.find(']');
  if (!stamp || end == std::string_view::npos) return false;
  set_stamp(entry, *stamp);
  entry.text = rest.substr(end + 1);
  take(entry.text, " ");
  rest = rest.substr(0, end);
  skip_blanks(rest);
  entry.pid = take_digits(rest);
  skip_blanks(rest);
  entry.caller = rest;
  entry.is_error = is_error;
  return true;
}

}  // namespace

std::optional<Stamp> parse_stamp(std::string_view text) {
  skip_blanks(text);
  return take_stamp(text);
}

void set_stamp(Entry& entry, Stamp stamp) {
  if (entry.stamp && gives_year(entry.stamp->clock) && stamp.clock != Clock::kUtc) {
    // Zones differ by whole quarters of an hour, and a wrapper's time is a little after the message's.
    using Quarters = std::chrono::duration<int64_t, std::ratio<900>>;
    stamp = {stamp.time + std::chrono::round<Quarters>(entry.stamp->time - stamp.time), entry.stamp->clock};
  }
  entry.stamp = stamp;
}

Part take_wrappers(Entry& entry) {
  std::string_view& text = entry.text;
  do {
    skip_blanks(text);
    if (entry.stamp && (take(text, "stderr ") || take(text, "stdout "))) {
      // The blanks after the tag's one are part of the message, which matters where two parts meet.
      if (take(text, "P ")) return Part::kToBeContinued;
      if (take(text, "F ") || take(text, "F")) return Part::kWhole;
    }
  } while (take(text, "|") || take_pod(entry) || take_time(entry));
  return Part::kWhole;
}

bool take_klog_header(Entry& entry) {
  constexpr size_t kLongestPrefix = 300;
  const std::string_view line = entry.text;
  for (size_t at = 0; at < kLongestPrefix && at + 1 < line.size(); ++at) {
    if (line[at] >= 'E' && line[at] <= 'W' && is_digit(line[at + 1]) && take_header(line.substr(at), entry))
      return true;
  }
  return false;
}

}  // namespace scalerace::logs
