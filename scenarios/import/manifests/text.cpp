#include "scenarios/import/manifests/text.h"

#include <algorithm>

#include "scenarios/format/parse.h"

namespace scalerace::manifests {

std::vector<std::string_view> tokens_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const size_t end = text.find_first_of(separators, start);
    parts.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

std::string_view after_last(std::string_view text, char separator) {
  const size_t at = text.rfind(separator);
  return at == std::string_view::npos ? text : text.substr(at + 1);
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

std::string kebab_case(std::string_view camel_case) {
  std::string words;
  for (const char letter : camel_case) {
    if (letter >= 'A' && letter <= 'Z') words += '-';
    words += letter;
  }
  return lower_case(words);
}

std::optional<Version> parse_release(std::string_view text) {
  return parse_version(text.substr(0, text.find_first_of("-+_@")));
}

bool has_placeholder(std::string_view text) {
  return text == "..." || contains(text, "{{") || contains(text, "$") || contains(cut(text, '<').second, ">");
}

}  // namespace scalerace::manifests
