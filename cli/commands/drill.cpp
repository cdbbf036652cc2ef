#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/report.h"
#include "input/suggest.h"
#include "input/text.h"
#include "reports/html/pages.h"
#include "running/progress.h"
#include "scenarios/format/writer.h"

namespace scalerace::cli {
namespace {

std::vector<drill::Drill> parse_drills(std::string_view text) {
  constexpr auto kNames = enum_names(drill::Drill{});
  std::vector<drill::Drill> drills;
  for (const std::string_view name : split(text, ',')) {
    const std::optional<drill::Drill> known = parse_enum<drill::Drill>(name);
    if (!known) {
      throw InputError({"--only"}, fmt::format("there is no drill {}", backticked(name)),
                       suggest_name(name, std::vector<std::string_view>(kNames.begin(), kNames.end())));
    }
    drills.push_back(*known);
  }
  return drills;
}

// The runs that have findings, or else the drill's first.
void save_runs(drill::DrillResult& result, const std::filesystem::path& folder) {
  std::map<const Scenario*, std::string> files;
  const auto save = [&](const Scenario& run) {
    const auto [file, is_new] = files.try_emplace(&run);
    if (is_new)
      file->second = save_scenario(folder / (run.name + ".yaml"), to_yaml(to_value(run, Detail::kCompact)));
    return file->second;
  };
  for (drill::Finding& finding : result.findings) finding.file = save(*finding.scenario);
  if (files.empty() && result.first_run) save(*result.first_run);
}

// A pass would say nothing of the cluster.
void require_a_drill(const drill::Result& result) {
  if (std::ranges::any_of(result.drills, &drill::DrillResult::applies)) return;
  const drill::DrillResult& first = result.drills.front();
  throw InputError(
      {}, fmt::format("no drill can be run; {} cannot, since {}", name_of(first.drill), first.misfortune),
      "Give the node groups and the workloads with -f, or name other drills with --only.");
}

Exit run_drill(const Arguments& given, const std::vector<drill::Drill>& only) {
  std::optional<OutputFile> page = open_output(given.html, kPageOutput);
  std::optional<OutputFile> junit = open_output(given.junit, kJunitOutput);
  const ScenarioSource source(given.input());
  const Subject subject(source, given.input());
  subject.require_placement_modelled();
  const NamedPolicy policy = given.only_policy(subject.scenario());
  const drill::Request request{.only = only,
                               .seeds = given.seeds().value_or(Seeds{subject.scenario().seed, 1})};
  const Execution each_batch = batch_execution(given);
  Progress progress(each_batch);
  const Execution execution = progress.of_next_batch();
  std::optional<drill::Result> result =
      drill::run_drills(subject.scenario(), subject.summary(), policy, request, execution);
  if (!result || !drill::find_fixes(*result, source, policy, execution)) return Exit::kInterrupted;
  require_a_drill(*result);
  if (given.out) {
    for (drill::DrillResult& one : result->drills) save_runs(one, *given.out);
  }
  if (page) page->commit(html::drill_page(*result, policy, reports::document(*result, true)));
  if (junit) junit->commit(reports::junit(*result));
  print_result(*result, given.format, result->scenario.warnings, given.format != Format::kText);
  return result->findings() > 0 ? Exit::kFound : Exit::kClean;
}

}  // namespace

Command make_drill(Arguments& given) {
  const auto only = std::make_shared<std::vector<drill::Drill>>();
  const Option only_option{"--only", "NAME,...",
                           "Only these drills, such as node-loss,upgrade (default: all)",
                           [only](const std::string& text) { *only = parse_drills(text); }};
  return {
      "drill",
      "Try the usual misfortunes on a cluster; say what suffers, why, and what would end it",
      {"scalerace drill -f manifests/", "scalerace drill -f manifests/ --only node-loss,upgrade --out drills",
       "scalerace drill -f live.yaml -f shoot.yaml --html drills.html"},
      {scenario_option(given), manifests_option(given), only_option, set_option(given), policy_option(given),
       candidate_option(given), seed_option(given), seeds_option(given, "the scenario's one seed"),
       format_option(given), html_option(given), junit_option(given),
       text_option("--out", "DIR", "Save the runs there, as scenarios", given.out), jobs_option(given)},
      [&given, only] { return run_drill(given, *only); }};
}

}  // namespace scalerace::cli
