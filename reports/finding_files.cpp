#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

#include "analysis/explore/result.h"
#include "reports/document/escape.h"
#include "reports/document/words.h"
#include "reports/explore_report.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

// Only letters, digits and hyphens: the words may come from a user or from a shard.
std::string file_word(std::string_view words) {
  constexpr size_t kLongestWord = 30;
  std::string word = lower_case(words.substr(0, kLongestWord));
  for (char& letter : word) {
    if ((letter < 'a' || letter > 'z') && (letter < '0' || letter > '9')) letter = '-';
  }
  return word;
}

std::string file_name(const std::string& scenario, const explore::Shape& shape) {
  std::vector<std::string> parts{file_word(scenario), std::string(shape.goal.name())};
  for (const std::string& cause : shape.causes) parts.push_back(file_word(cause));
  return fmt::format("{}.yaml", fmt::join(parts, "_"));
}

}  // namespace

Exploration::Exploration(explore::ExploreResult of, const std::string& folder) : result(std::move(of)) {
  for (const explore::Finding& finding : result.findings()) {
    const explore::Example& example = finding.example.value();
    const auto path = std::filesystem::path(folder) / file_name(result.scenario.name, example.shape);
    findings.push_back({finding.runs, finding.run, example, path.string()});
  }
}

std::vector<std::string> command_for(const std::string& command, const std::string& file,
                                     const explore::ExploreResult& result) {
  std::vector<std::string> words{"scalerace", command, as_argument(file)};
  if (result.policy_in_files() != result.policy) words.insert(words.end(), {"--candidate", result.policy});
  return words;
}

std::string file_text(const explore::ExploreResult& result, const FiledFinding& finding) {
  std::vector<std::string> lines{
      fmt::format("Found by `scalerace explore` in {}, under {}: run {} of seed {}.",
                  result.clusters > 0 ? "a generated cluster" : result.scenario.name, result.policy,
                  finding.run + 1, result.seed),
      "`scalerace run` replays this file, and `scalerace test` checks its case.", ""};
  if (!finding.example.harm.empty()) lines.insert(lines.end(), {finding.example.harm, ""});
  if (const std::optional<Violation>& violation = finding.example.violation) {
    const TimeFormat time = time_format(result.scenario);
    lines.push_back(describe_violation(*violation, time));
    for (const Narrated& step : violation->causes)
      lines.push_back(
          fmt::format("{:>10}  {} {}", time(step.record.at), who(step.record.actor), step.message));
    lines.emplace_back();
  }
  if (result.clusters == 0) std::ranges::move(reading_notes(result.scenario), std::back_inserter(lines));
  std::string text;
  for (const std::string& line : lines) text += line.empty() ? "#\n" : "# " + printable(line) + "\n";
  return text + finding.example.scenario;
}

}  // namespace scalerace::reports
