#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace scalerace {

// A Kubernetes quantity in thousandths: of a core, a byte, or a device.
struct Quantity {
  int64_t milli = 0;

  static constexpr Quantity whole(int64_t units) { return {units * 1000}; }
  auto operator<=>(const Quantity&) const = default;
};

// 4 Pi. Sums over a node's pods then stay within 64 bits.
constexpr Quantity kLargestQuantity = Quantity::whole(int64_t{1} << 52);

// By resource name: `cpu`, `memory`, `pods`, or an extended resource.
using ResourceList = std::map<std::string, Quantity, std::less<>>;

// Reads `1500m`, `8Gi`, `2`, `1e3`, `0.5`, rounding up as Kubernetes does. Empty if malformed, negative
// or above kLargestQuantity.
std::optional<Quantity> parse_quantity(std::string_view text);

// The exact inverse of parse_quantity, in the largest binary unit that divides the amount.
std::string to_string(Quantity quantity);

// A count, or a percentage of some total, as in `maxSurge`.
struct IntOrPercent {
  int value = 0;
  bool percent = false;

  int rounded_up(int total) const { return percent ? static_cast<int>((share(total) + 99) / 100) : value; }
  int rounded_down(int total) const { return percent ? static_cast<int>(share(total) / 100) : value; }
  int64_t share(int total) const { return int64_t{value} * total; }
  bool operator==(const IntOrPercent&) const = default;
};

}  // namespace scalerace
