#include "scenarios/import/series/number_cell.h"

#include <algorithm>
#include <array>

#include "scenarios/format/parse.h"
#include "scenarios/import/text.h"

namespace scalerace::series {
namespace {

struct Unit {
  std::string_view name;
  double factor = 1;
  std::string_view base{};
};

constexpr double kKibi = 1024;

// Kubernetes' suffixes, and those that Grafana formats values with.
constexpr std::array<Unit, 38> kUnits{{
    {"n", 1e-9},
    {"u", 1e-6},
    {"m", 1e-3},
    {"k", 1e3},
    {"K", 1e3},
    {"M", 1e6},
    {"G", 1e9},
    {"T", 1e12},
    {"Mil", 1e6},
    {"Bil", 1e9},
    {"%", 0.01},
    {"Ki", kKibi},
    {"Mi", kKibi* kKibi},
    {"Gi", kKibi* kKibi* kKibi},
    {"Ti", kKibi* kKibi* kKibi* kKibi},
    {"B"},
    {"bytes"},
    {"kB", 1e3},
    {"KB", 1e3},
    {"MB", 1e6},
    {"GB", 1e9},
    {"TB", 1e12},
    {"KiB", kKibi},
    {"MiB", kKibi* kKibi},
    {"GiB", kKibi* kKibi* kKibi},
    {"TiB", kKibi* kKibi* kKibi* kKibi},
    {"core"},
    {"cores"},
    {"mCPU", 1e-3},
    {"mcores", 1e-3},
    {"millicores", 1e-3},
    {"ns", 1e-9, "s"},
    {"µs", 1e-6, "s"},
    {"ms", 1e-3, "s"},
    {"s", 1, "s"},
    {"min", 60, "s"},
    {"mins", 60, "s"},
    {"h", 3600, "s"},
}};

// Spaces of three widths, and the Swiss apostrophe.
constexpr std::array<std::string_view, 4> kGroupMarks{" ", "\xc2\xa0", "\xe2\x80\xaf", "'"};

bool digit_at(std::string_view text, size_t at) { return at < text.size() && is_digit(text[at]); }

bool three_digits_at(std::string_view text, size_t at) {
  return digit_at(text, at) && digit_at(text, at + 1) && digit_at(text, at + 2) && !digit_at(text, at + 3);
}

size_t group_mark_length(std::string_view text) {
  const auto* mark =
      std::ranges::find_if(kGroupMarks, [&](std::string_view one) { return text.starts_with(one); });
  return mark != kGroupMarks.end() ? mark->size() : 0;
}

std::string take_figures(std::string_view& text) {
  std::string digits;
  while (!text.empty()) {
    const char letter = text.front();
    const bool signs = (letter == '-' || letter == '+') && (digits.empty() || digits.back() == 'e');
    const bool exponent =
        (letter == 'e' || letter == 'E') && !digits.empty() && (digit_at(text, 1) || digit_at(text, 2));
    if (digit_at(text, 0) || letter == '.' || letter == ',' || signs || exponent) {
      digits += exponent ? 'e' : letter;
      text.remove_prefix(1);
      continue;
    }
    const size_t mark = group_mark_length(text);
    if (mark == 0 || !three_digits_at(text, mark)) break;
    text.remove_prefix(mark);
  }
  return digits;
}

}  // namespace

std::optional<char> NumberCell::decimal_mark() const {
  const size_t first = digits.find_first_of(".,");
  const size_t last = digits.find_last_of(".,");
  if (first == std::string::npos) return std::nullopt;
  if (digits[first] != digits[last]) return digits[last];
  if (first != last) return digits[last] == ',' ? '.' : ',';
  const size_t start = digit_at(digits, 0) ? 0 : 1;
  const bool could_group =
      first > start && first - start <= 3 && digits[start] != '0' && three_digits_at(digits, first + 1);
  return could_group ? std::nullopt : std::optional(digits[last]);
}

std::optional<double> NumberCell::value(char decimal_mark) const {
  std::string plain;
  for (size_t at = 0; at < digits.size(); ++at) {
    if (digits[at] != '.' && digits[at] != ',') {
      plain += digits[at];
    } else if (digits[at] == decimal_mark) {
      plain += '.';
    } else if (!three_digits_at(digits, at + 1) || digits.starts_with('0')) {
      return std::nullopt;
    }
  }
  const std::optional<double> number = parse_number(plain);
  return number ? std::optional(*number * factor) : std::nullopt;
}

std::optional<NumberCell> parse_number_cell(std::string_view text) {
  NumberCell cell{take_figures(text)};
  if (!cell.value('.') && !cell.value(',')) return std::nullopt;
  text.remove_prefix(group_mark_length(text));
  if (text.empty()) return cell;
  if (text.find_first_of("0123456789") != std::string_view::npos) return std::nullopt;
  const std::string_view word = text.substr(0, text.find_first_of(" /"));
  const auto* known = std::ranges::find(kUnits, word, &Unit::name);
  if (known != kUnits.end()) cell.factor = known->factor;
  cell.unit = known != kUnits.end()
                  ? std::string(known->base) + std::string(trimmed(text.substr(word.size())))
                  : text;
  return cell;
}

bool says_no_value(std::string_view text) {
  return !digit_at(text, 0) && is_one_of(lower_case(text), {"", "-", "nan", "null", "none", "undefined",
                                                            "n/a", "na", "#n/a", "no data"});
}

}  // namespace scalerace::series
