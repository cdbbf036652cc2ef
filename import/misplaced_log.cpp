#include "import/misplaced_log.h"

#include <fmt/core.h>

#include "import/logs/forms/prefixes.h"
#include "input/input_error.h"
#include "input/text.h"

namespace scalerace {
namespace {

// Most lines must have a klog header, since a scenario may quote a log. What is indented goes with the line
// above.
bool is_mostly_klog(std::string_view text) {
  constexpr int kLinesJudged = 50;
  int lines = 0;
  int entries = 0;
  while (!text.empty() && lines < kLinesJudged) {
    const auto [line, rest] = cut(text, '\n');
    text = rest;
    if (line.empty() || contains(" \t\r#", line.substr(0, 1))) continue;
    ++lines;
    logs::Entry entry{.text = line};
    if (logs::take_klog_header(entry)) ++entries;
  }
  return 2 * entries > lines;
}

}  // namespace

void refuse_if_log(std::string_view beginning, const std::string& file, std::string_view wanted) {
  if (beginning.starts_with("\x1f\x8b")) {
    throw NotYaml({file}, fmt::format("this is gzip data, not {}", wanted),
                  "If it is a log, give it to `scalerace timeline`. Otherwise unpack it.");
  }
  if (!is_mostly_klog(beginning)) return;
  throw NotYaml({file}, fmt::format("this is a log, not {}", wanted),
                "Give it to `scalerace timeline`, whose --to-scenario makes a scenario from it.");
}

}  // namespace scalerace
