#include "reports/drill/drill_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "input/words.h"
#include "reports/document/junit.h"
#include "reports/drill/stories.h"
#include "reports/json/json.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

constexpr size_t kStoryLinesOnScreen = 18;
constexpr size_t kAssumptionsOnScreen = 2;

void add_drill_verdict(Document& document, const drill::Result& result,
                       const std::vector<DrillStory>& stories) {
  const auto tried = std::ranges::count(result.drills, true, &drill::DrillResult::applies);
  if (stories.empty()) {
    const std::string limits = verdict_limits(result.scenario, false);
    return document.verdict(fmt::format("Nothing suffers in {}{}", count_of(tried, "drill"), limits),
                            limits.empty() ? Tone::kGood : Tone::kWarning);
  }
  const auto failed =
      std::ranges::count_if(result.drills, [](const auto& one) { return !one.findings.empty(); });
  document.verdict(fmt::format("Harm in {} of {}: {}", failed, count_of(tried, "drill"),
                               describe_harm(*stories.front().worst)),
                   Tone::kBad);
}

// At least the first.
size_t stories_on_screen(const std::vector<DrillStory>& stories) {
  size_t lines = 0;
  for (size_t told = 0; told < stories.size(); ++told) {
    lines += 2 + stories[told].details(false).size();
    if (told > 0 && lines > kStoryLinesOnScreen) return told;
  }
  return stories.size();
}

void add_story(Document& document, const DrillStory& story, size_t number, bool whole) {
  document.heading(fmt::format("{}. {}", number, story.headline()));
  const std::vector<std::string> details = story.details(whole);
  document.list("", {details.begin(), details.end()});
}

void add_drills_table(Document& document, const drill::Result& result) {
  Table table{.columns = {{"Drill"}, {"Findings"}, {"What happens"}}};
  for (const drill::DrillResult& one : result.drills) {
    Text found = one.findings.empty() ? Text("none", Tone::kGood)
                                      : Text(std::to_string(one.findings.size()), Tone::kBad);
    if (!one.applies) found = {"not run", Tone::kQuiet};
    table.rows.push_back({std::string(name_of(one.drill)), found, one.misfortune});
  }
  document.table(std::move(table));
}

ScenarioSummary with_few_assumptions(ScenarioSummary summary) {
  const size_t all = summary.assumptions.size();
  if (all <= kAssumptionsOnScreen + 1) return summary;
  summary.assumptions.resize(kAssumptionsOnScreen);
  summary.assumptions.push_back(
      fmt::format("and {} more, which --format json lists", all - kAssumptionsOnScreen));
  return summary;
}

Json json_edit(const drill::Edit& edit) {
  const bool is_placed = !edit.where.file.empty();
  return {{"set", edit.setting()},
          {"file", is_placed ? Json(edit.where.file) : Json()},
          {"line", is_placed ? Json(edit.where.line) : Json()}};
}

Json json_drill_finding(const drill::Finding& finding) {
  return {{"kind", name_of(finding.harm)},
          {"subject", finding.subject},
          {"seconds", json_seconds(finding.check ? Duration() : finding.length)},
          {"unending", finding.unending},
          {"check", finding.check ? Json(name_of(*finding.check)) : Json()},
          {"misfortune", finding.misfortune},
          {"cause", finding.cause},
          {"culprits", finding.culprits},
          {"fix", json_list(finding.fix, [](const drill::Edit& edit) { return edit.setting(); })},
          {"edits", json_list(finding.fix, json_edit)},
          {"scenario", finding.file.empty() ? Json() : Json(finding.file)}};
}

Json json_drill(const drill::DrillResult& result) {
  return {{"name", name_of(result.drill)},
          {"applies", result.applies},
          {"misfortune", result.misfortune},
          {"findings", json_list(result.findings, json_drill_finding)}};
}

JunitCase junit_drill(const drill::DrillResult& result, const ScenarioSummary& scenario) {
  JunitCase made{.name = std::string(name_of(result.drill)),
                 .skipped = result.applies ? "" : result.misfortune};
  if (result.first_run) made.simulated = result.first_run->duration;
  made.output = fmt::format("{}. Modelled: {}.", result.misfortune, describe_releases(scenario.releases));
  for (const drill::Finding& finding : result.findings) {
    const DrillStory story{result.drill, &finding};
    made.failures.push_back(story.headline());
    for (const std::string& line : story.details(true)) made.failures.push_back("  " + line);
  }
  return made;
}

}  // namespace

Document document(const drill::Result& result, bool whole) {
  const std::vector<DrillStory> stories = drill_stories(result);
  const size_t told = whole ? stories.size() : stories_on_screen(stories);
  Document report;
  add_drill_verdict(report, result, stories);
  add_placement_warning(report, result.scenario);
  for (size_t index = 0; index < told; ++index) add_story(report, stories[index], index + 1, whole);
  if (told < stories.size())
    report.heading(fmt::format("And {} more, which --format markdown lists", stories.size() - told));
  add_drills_table(report, result);
  add_basis(report, whole ? result.scenario : with_few_assumptions(result.scenario));
  if (stories.empty()) return report;
  const drill::Finding& worst = *stories.front().worst;
  if (worst.file.empty()) {
    report.paragraph("To look into a finding, add --out DIR: its run is then saved as a scenario.");
  } else {
    report.command("Replay the first", ScenarioSummary{.arguments = {as_argument(worst.file)}}.replay(
                                           result.policy, worst.scenario->seed));
  }
  return report;
}

std::string json(const drill::Result& result) {
  Json object = result_head("drill");
  object.update({{"scenario", result.scenario.name},
                 {"policy", result.policy},
                 {"seeds", json_seeds(result.seeds)},
                 {"drills", json_list(result.drills, json_drill)}});
  add_basis(object, result.scenario);
  return to_text(object);
}

std::string junit(const drill::Result& result) {
  JunitSuite suite{result.scenario.name};
  for (const drill::DrillResult& one : result.drills)
    suite.cases.push_back(junit_drill(one, result.scenario));
  return to_junit({suite});
}

}  // namespace scalerace::reports
