#include "import/manifests/spelling.h"

#include "input/parse.h"
#include "input/text.h"

namespace scalerace::manifests {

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
  return text == "..." || contains_any(text, {"{{", "$"}) || contains(cut(text, '<').second, ">");
}

}  // namespace scalerace::manifests
