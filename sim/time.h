#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace scalerace {

using namespace std::chrono_literals;

using Duration = std::chrono::microseconds;
// Virtual time, counted from the start of the run. What was settled before it has a negative time.
using Time = Duration;

// Far enough from the ends of the range that adding any accepted duration cannot overflow.
constexpr Time kNever = Duration::max() / 4;
constexpr Time kLongAgo = -24h * 30;
constexpr Duration kLongestDuration = 24h * 3650;

// A delay that is drawn anew, uniformly, at each use.
struct Delay {
  Duration min{};
  Duration max{};

  static constexpr Delay fixed(Duration length) { return {length, length}; }
  bool operator==(const Delay&) const = default;
};

inline double to_seconds(Duration length) { return static_cast<double>(length.count()) / 1e6; }

// Reads a Go duration (`90s`, `1h30m`, `1.5h`, `0`), with `d` for days. Empty if malformed or too long.
std::optional<Duration> parse_duration(std::string_view text);

// The exact inverse of parse_duration: `1h30m`, `53.4s`, `10ms`, `0s`.
std::string format_duration(Duration length);

// For people: to the millisecond under a second, to a tenth under ten minutes, else to the second.
std::string format_rounded(Duration length);

}  // namespace scalerace
