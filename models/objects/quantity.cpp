#include "models/objects/quantity.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace scalerace {
namespace {

// A suffix multiplies by 2^binary × 10^decimal.
struct Suffix {
  std::string_view name;
  int binary = 0;
  int decimal = 0;
};

constexpr auto kSuffixes = std::to_array<Suffix>({{"Ei", 60, 0},
                                                  {"Pi", 50, 0},
                                                  {"Ti", 40, 0},
                                                  {"Gi", 30, 0},
                                                  {"Mi", 20, 0},
                                                  {"Ki", 10, 0},
                                                  {"", 0, 0},
                                                  {"n", 0, -9},
                                                  {"u", 0, -6},
                                                  {"m", 0, -3},
                                                  {"k", 0, 3},
                                                  {"M", 0, 6},
                                                  {"G", 0, 9},
                                                  {"T", 0, 12},
                                                  {"P", 0, 15},
                                                  {"E", 0, 18}});

std::optional<Suffix> parse_suffix(std::string_view text) {
  const auto* known = std::ranges::find(kSuffixes, text, &Suffix::name);
  if (known != kSuffixes.end()) return *known;
  if (!text.starts_with('e') && !text.starts_with('E')) return std::nullopt;
  text.remove_prefix(text.substr(1).starts_with('+') ? 2 : 1);
  Suffix exponent;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), exponent.decimal);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if (exponent.decimal < -40 || exponent.decimal > 40) return std::nullopt;
  return exponent;
}

}  // namespace

// Integer arithmetic throughout: through a double, 1.1 cores would round up to 1101m.
std::optional<Quantity> parse_quantity(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::string digits(text.substr(0, text.find_first_not_of("0123456789.")));
  const std::optional<Suffix> suffix = parse_suffix(text.substr(digits.size()));
  if (!suffix) return std::nullopt;
  int power = suffix->decimal + 3;
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    power -= static_cast<int>(digits.size() - point);
  }
  uint64_t mantissa = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), mantissa);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;

  const auto largest = static_cast<__uint128_t>(kLargestQuantity.milli);
  __uint128_t milli = static_cast<__uint128_t>(mantissa) << suffix->binary;
  for (; power < 0; ++power) milli = (milli + 9) / 10;
  for (; power > 0 && milli <= largest; --power) milli *= 10;
  if (milli > largest) return std::nullopt;
  return Quantity{static_cast<int64_t>(milli)};
}

std::string to_string(Quantity quantity) {
  if (quantity.milli % 1000 != 0) return fmt::format("{}m", quantity.milli);
  const int64_t units = quantity.milli / 1000;
  if (units == 0) return "0";
  const auto* suffix = std::ranges::find_if(
      kSuffixes, [&](const Suffix& one) { return units % (int64_t{1} << one.binary) == 0; });
  return fmt::format("{}{}", units >> suffix->binary, suffix->name);
}

}  // namespace scalerace
