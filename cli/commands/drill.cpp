#include <fmt/format.h>

#include "cli/report.h"
#include "input/suggest.h"
#include "input/text.h"
#include "reports/drill_report.h"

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

Exit run_drill(const Arguments& given, const std::vector<drill::Drill>& only) {
  const ScenarioSource source(given.input());
  const Subject subject(source, given.input());
  subject.require_placement_modelled();
  const NamedPolicy policy = given.only_policy(subject.scenario());
  const drill::Request request{.only = only,
                               .seeds = given.seeds().value_or(Seeds{subject.scenario().seed, 1})};
  const Execution execution = batch_execution(given);
  std::optional<drill::Result> result =
      drill::run_drills(subject.scenario(), subject.summary(), policy, request, execution);
  if (!result || !drill::find_fixes(*result, source, policy, execution)) return Exit::kInterrupted;
  warn(result->scenario.warnings);
  if (given.format == Format::kJson) {
    print(reports::json(*result));
  } else {
    print(reports::document(*result), given.format, result->scenario.warnings);
  }
  return result->findings() > 0 ? Exit::kFound : Exit::kClean;
}

}  // namespace

Command make_drill(Arguments& given) {
  const auto only = std::make_shared<std::vector<drill::Drill>>();
  const Option only_option{"--only", "NAME,...",
                           "Only these drills, such as node-loss,upgrade (default: all)",
                           [only](const std::string& text) { *only = parse_drills(text); }};
  return {"drill",
          "Try the usual misfortunes on a cluster; say what suffers, why, and what would end it",
          {"scalerace drill -f manifests/", "scalerace drill -f manifests/ --only node-loss,upgrade"},
          {scenario_option(given), manifests_option(given), only_option, set_option(given),
           policy_option(given), candidate_option(given), seed_option(given),
           seeds_option(given, "the scenario's one seed"), format_option(given), jobs_option(given)},
          [&given, only] { return run_drill(given, *only); }};
}

}  // namespace scalerace::cli
