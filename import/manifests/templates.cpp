#include "import/manifests/templates.h"

#include <fmt/format.h>

#include <algorithm>

#include "import/manifests/notes.h"
#include "input/not_yaml.h"
#include "input/text.h"

namespace scalerace::manifests {
namespace {

// The parser may notice a few lines late.
constexpr int kLinesOfDoubt = 3;

// How a placeholder opens in the line; empty if it has none.
std::string_view template_mark(std::string_view line) {
  for (const std::string_view mark : {"{{", "{%", "%{", "${", "<%"}) {
    if (contains(line, mark)) return mark;
  }
  const std::vector<std::string_view> words = tokens_of(line, " \t\r");
  return !words.empty() && words.front() == "..." && !line.starts_with('.') ? "..." : "";
}

// Inside quotes, or later in a plain value, a placeholder is harmless.
bool begins_a_node(std::string_view line, std::string_view mark) {
  const std::vector<std::string_view> before = tokens_of(line.substr(0, line.find(mark)), " \t");
  return before.empty() || before.back() == "-" || (before.back().ends_with(':') && mark != "${");
}

}  // namespace

// A tab is a fault of its own. Only the mark is quoted, since the rest of a line may be a secret.
void refuse_if_template(std::string_view text, const Location& error) {
  int first = 0;
  for (int number = 1; !text.empty() && number <= error.line; ++number) {
    const auto [line, rest] = cut(text, '\n');
    text = rest;
    const std::string_view mark = template_mark(line);
    if (mark.empty() || (line.starts_with('\t') && !begins_a_node(line, mark))) continue;
    if (first == 0) first = number;
    if (number < error.line - kLinesOfDoubt || (number < error.line && !begins_a_node(line, mark))) continue;
    std::string cause =
        fmt::format("an unrendered {}template: `{}` is not YAML", mark == "{{" ? "Go " : "", mark);
    if (first != number) cause += fmt::format(" (its first placeholder is on line {})", first);
    throw NotYaml({error.file, number}, cause, std::string(kRenderFirst));
  }
}

}  // namespace scalerace::manifests
