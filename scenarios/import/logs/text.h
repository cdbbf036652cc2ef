#pragma once

#include <string_view>

// Steps of the scanners, which eat a line from the front.
namespace scalerace::logs {

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr void skip_blanks(std::string_view& text) {
  while (take(text, " ") || take(text, "\t")) {
  }
}

constexpr std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(word.size());
  skip_blanks(text);
  return word;
}

constexpr std::string_view take_digits(std::string_view& text) {
  size_t length = 0;
  while (length < text.size() && is_digit(text[length])) ++length;
  const std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  return digits;
}

// Of at most 18 digits.
constexpr long long value_of(std::string_view digits) {
  long long value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

// Empty if `separator` is not there.
constexpr std::string_view before_last(std::string_view text, char separator) {
  const size_t position = text.rfind(separator);
  return position == std::string_view::npos ? std::string_view() : text.substr(0, position);
}

// The whole text if `separator` is not there.
constexpr std::string_view after_last(std::string_view text, char separator) {
  return text.substr(text.rfind(separator) + 1);
}

}  // namespace scalerace::logs
