#include <fmt/format.h>

#include <filesystem>

#include "reports/diff/diff_report.h"
#include "reports/diff/harms.h"
#include "reports/document/escape.h"

namespace scalerace::reports {
namespace {

// GitHub shows no more errors of one step.
constexpr size_t kMostAnnotations = 10;
constexpr size_t kMostHarmsOnALine = 5;

// Upstream: escapeData and escapeProperty of actions/toolkit. `printable` leaves no line end.
std::string escape_command(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : printable(text))
    escaped += special.find(letter) == std::string_view::npos ? std::string(1, letter)
                                                              : fmt::format("%{:02X}", letter);
  return escaped;
}

struct Annotation {
  std::string properties;
  std::vector<std::string> lines;
};

// A line that only the base has cannot be marked.
std::string properties_of(const ChangedLine& line, std::string_view title) {
  std::string text = fmt::format("title={}", title);
  if (line.in_base || line.where.line == 0) return text;
  const std::string file = std::filesystem::path(line.where.file).lexically_normal();
  return fmt::format("file={},line={},{}", escape_command(file, "%:,"), line.where.line, text);
}

}  // namespace

std::string github_annotations(const DiffResult& result) {
  std::vector<Annotation> annotations;
  const auto add = [&](const std::string& properties, const std::string& text) {
    auto same = std::ranges::find(annotations, properties, &Annotation::properties);
    if (same == annotations.end() && annotations.size() < kMostAnnotations)
      same = annotations.insert(same, {properties, {}});
    if (same != annotations.end() && same->lines.size() < kMostHarmsOnALine)
      same->lines.push_back(escape_command(text, "%"));
  };
  for (const SettingChange* change : result.unjudged())
    add(properties_of(change->line, "Not judged"), fmt::format("{}: {}.", change->path, change->why));
  for (const HarmStory& story : harm_stories(result)) {
    if (story.accepted) continue;
    const std::string text = story.what + (story.why.empty() ? "." : ". " + story.why);
    if (story.changes.empty()) add(properties_of({}, "Worse"), text);
    for (const size_t position : story.changes) {
      const SettingChange& change = result.changes[position];
      add(properties_of(change.line, "Worse"), fmt::format("With {}, {}", describe_change(change), text));
    }
  }
  std::string commands;
  for (const auto& [properties, lines] : annotations)
    commands += fmt::format("::error {}::{}\n", properties, fmt::join(lines, "%0A"));
  return commands;
}

}  // namespace scalerace::reports
