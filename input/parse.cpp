#include "input/parse.h"

#include <date/date.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <sstream>

namespace scalerace {
namespace {

// If a stamp fails before its seconds, the library goes on to compute with seconds that it never read.
bool reaches_seconds(const std::string& stamp) {
  std::istringstream stream(stamp);
  ClockTime minute;
  date::from_stream(stream, "%FT%H:%M:", minute);
  return !stream.fail() && std::isdigit(stream.peek()) != 0;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    parts.push_back(trimmed(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return parts;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<ClockTime> parse_rfc3339(std::string_view text) {
  constexpr size_t kDateLength = 10;
  std::string stamp(trimmed(text));
  if (stamp.size() <= kDateLength ||
      std::string_view("Tt ").find(stamp[kDateLength]) == std::string_view::npos) {
    return std::nullopt;
  }
  stamp[kDateLength] = 'T';
  if (stamp.back() == 'Z' || stamp.back() == 'z') stamp.pop_back();
  if (stamp.find_first_of("+-", kDateLength) == std::string::npos) stamp += "+00:00";
  // The library reads only as many digits of a fraction as the result holds.
  if (const size_t point = stamp.find('.'); point != std::string::npos) {
    constexpr size_t kMicrosecondDigits = 6;
    const size_t digits =
        std::min(stamp.find_first_not_of("0123456789", point + 1), stamp.size()) - point - 1;
    if (digits > kMicrosecondDigits) stamp.erase(point + 1 + kMicrosecondDigits, digits - kMicrosecondDigits);
  }
  if (!reaches_seconds(stamp)) return std::nullopt;
  for (const char* pattern : {"%FT%T%Ez", "%FT%T%z"}) {
    std::istringstream stream(stamp);
    ClockTime time;
    date::from_stream(stream, pattern, time);
    if (!stream.fail() && stream.peek() == std::istringstream::traits_type::eof()) return time;
  }
  return std::nullopt;
}

std::string format_rfc3339(ClockTime time) {
  std::string text = date::format("%FT%T", time);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text + "Z";
}

}  // namespace scalerace
