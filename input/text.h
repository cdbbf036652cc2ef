#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/date_time.h"

// What the readers take text apart with. Each `take` removes what it reads from the front.
namespace scalerace {

// Without the spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

std::string lower_case(std::string_view text);  // of its ASCII letters

// The parts between separators, each trimmed.
std::vector<std::string_view> split(std::string_view text, char separator);

// A whole text as a finite number, such as `3`, `-0.5` or `1e3`.
std::optional<double> parse_number(std::string_view text);

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

constexpr bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

// What stands before the first `separator`, and after it. Without one the second is empty.
constexpr std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

// Empty if `separator` is not there.
constexpr std::string_view before_last(std::string_view text, char separator) {
  const size_t at = text.rfind(separator);
  return at == std::string_view::npos ? std::string_view() : text.substr(0, at);
}

// The whole text if `separator` is not there.
constexpr std::string_view after_last(std::string_view text, char separator) {
  return text.substr(text.rfind(separator) + 1);
}

// The parts between any of the characters in `separators`, without the empty ones.
inline std::vector<std::string_view> tokens_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const size_t end = text.find_first_of(separators, start);
    parts.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return parts;
}

constexpr bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr std::string_view take_while(std::string_view& text, auto belongs) {
  size_t length = 0;
  while (length < text.size() && belongs(text[length])) ++length;
  const std::string_view run = text.substr(0, length);
  text.remove_prefix(length);
  return run;
}

constexpr std::string_view take_any_of(std::string_view& text, std::string_view letters) {
  return take_while(text, [&](char letter) { return std::ranges::find(letters, letter) != letters.end(); });
}

constexpr std::string_view take_digits(std::string_view& text) {
  return take_while(text, [](char letter) { return is_digit(letter); });
}

constexpr void skip_blanks(std::string_view& text) {
  take_while(text, [](char letter) { return letter == ' ' || letter == '\t'; });
}

// With the blanks after it.
constexpr std::string_view take_word(std::string_view& text) {
  const std::string_view word = take_while(text, [](char letter) { return letter != ' ' && letter != '\t'; });
  skip_blanks(text);
  return word;
}

// Negative unless the text is nothing but digits, and at most that many (up to 9).
constexpr int value_of(std::string_view digits, size_t most = 9) {
  if (digits.empty() || digits.size() > most) return -1;
  int value = 0;
  for (const char digit : digits) {
    if (!is_digit(digit)) return -1;
    value = value * 10 + (digit - '0');
  }
  return value;
}

// The first `places` digits as a number, padded with zeros.
constexpr int64_t leading_digits(std::string_view digits, size_t places) {
  int64_t value = 0;
  for (size_t place = 0; place < places; ++place)
    value = value * 10 + (place < digits.size() ? digits[place] - '0' : 0);
  return value;
}

}  // namespace scalerace
