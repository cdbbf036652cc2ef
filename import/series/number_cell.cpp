#include "import/series/number_cell.h"

#include <algorithm>
#include <array>

#include "input/text.h"

namespace scalerace::series {
namespace {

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
  return number ? std::optional(*number * unit.factor) : std::nullopt;
}

std::optional<NumberCell> parse_number_cell(std::string_view text) {
  NumberCell cell{take_figures(text)};
  if (!cell.value('.') && !cell.value(',')) return std::nullopt;
  text.remove_prefix(group_mark_length(text));
  if (text.empty()) return cell;
  if (text.find_first_of("0123456789") != std::string_view::npos) return std::nullopt;
  cell.unit = unit_named(text);
  // A prefix may stand before any word, as in `2.1 K jobs`.
  const std::string_view word = take_while(text, [](char letter) { return letter != ' ' && letter != '/'; });
  const Unit::Kind kind = text.empty() ? cell.unit.kind : unit_named(word).kind;
  if (cell.unit.kind == Unit::Kind::kUnknown) cell.unit.factor = unit_named(word).factor;
  if (kind == Unit::Kind::kUnknown || kind == Unit::Kind::kOther) {
    cell.base = cell.unit.name;
  } else if (kind == Unit::Kind::kTime || !text.empty()) {
    cell.base.append(kind == Unit::Kind::kTime ? "s" : "").append(trimmed(text));
  }
  return cell;
}

bool says_no_value(std::string_view text) {
  if (digit_at(text, 0)) return false;
  if (!take(text, "-")) take(text, "+");
  // A division by zero in a query gives NaN or an infinity, which Grafana writes as `∞`.
  return is_one_of(lower_case(text), {"", "nan", "null", "none", "undefined", "n/a", "na", "#n/a", "no data",
                                      "inf", "infinity", "∞"});
}

}  // namespace scalerace::series
