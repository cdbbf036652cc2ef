#include "sim/time.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace scalerace {
namespace {

struct TimeUnit {
  std::string_view name;
  double microseconds;
};

constexpr std::array<TimeUnit, 8> kTimeUnits{
    {{"ns", 1e-3}, {"us", 1}, {"µs", 1}, {"ms", 1e3}, {"s", 1e6}, {"m", 6e7}, {"h", 3.6e9}, {"d", 8.64e10}}};

// Takes one number with its unit from the front of the text.
std::optional<double> take_term(std::string_view& text) {
  constexpr std::string_view kDigits = "0123456789.";
  const size_t digits = std::min(text.find_first_not_of(kDigits), text.size());
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + digits, number);
  if (error != std::errc() || end != text.data() + digits) return std::nullopt;
  text.remove_prefix(digits);
  const std::string_view name = text.substr(0, text.find_first_of(kDigits));
  text.remove_prefix(name.size());
  const auto* unit = std::ranges::find(kTimeUnits, name, &TimeUnit::name);
  if (unit == kTimeUnits.end()) return std::nullopt;
  return number * unit->microseconds;
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text == "0") return Duration{};
  if (text.empty()) return std::nullopt;
  double total = 0;
  while (!text.empty()) {
    const std::optional<double> term = take_term(text);
    if (!term) return std::nullopt;
    total += *term;
  }
  if (total > static_cast<double>(kLongestDuration.count())) return std::nullopt;
  return Duration(std::llround(negative ? -total : total));
}

std::string format_duration(Duration length) {
  if (length < 0s) return "-" + format_duration(-length);
  if (length == 0s) return "0s";
  if (length < 1s) return fmt::format("{}ms", static_cast<double>(length.count()) / 1e3);
  std::string text;
  if (length >= 1h) text += fmt::format("{}h", length / 1h);
  if (length % 1h >= 1min) text += fmt::format("{}m", length % 1h / 1min);
  if (length % 1min == 0s) return text;
  std::string seconds = fmt::format("{}.{:06}", length % 1min / 1s, (length % 1s).count());
  seconds.erase(seconds.find_last_not_of('0') + 1);
  if (seconds.ends_with('.')) seconds.pop_back();
  return text + seconds + "s";
}

std::string format_rounded(Duration length) {
  if (length < 0s) return "-" + format_rounded(-length);
  Duration step = 1s;
  if (length < 10min) step = length < 1s ? 1ms : 100ms;
  return format_duration((length + step / 2) / step * step);
}

}  // namespace scalerace
