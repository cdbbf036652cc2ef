#include "reports/record_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "input/words.h"
#include "reports/document/words.h"
#include "reports/json/json.h"
#include "reports/sections/sections.h"
#include "running/tally.h"

namespace scalerace::reports {
namespace {

using recording::Recording;

std::vector<std::string> violated_checks(const Judgement& judgement) {
  std::vector<std::string> names;
  for (const CheckKind check : all_of<CheckKind>()) {
    if (judgement.violates(check)) names.emplace_back(name_of(check));
  }
  return names;
}

bool model_matches(const Recording& result) {
  return result.model.within >= seeds_needed(result.scenario.observed->share, result.model.seeds);
}

void add_record_verdict(Document& document, const Recording& result) {
  const std::vector<std::string> violated = violated_checks(result.judgement);
  if (violated.empty())
    return add_clean_verdict(document, "The real programs violated no check", result.summary, false);
  document.verdict(fmt::format("The real programs violated: {}", fmt::join(violated, ", ")), Tone::kBad);
}

void add_differences(Document& document, const Recording& result) {
  if (result.model.within > 0)
    return document.paragraph(
        "Some seeds match, so this may be one outcome of a race or of a tie. Record it again to see others.");
  const recording::ModelMatch& model = result.model;
  const auto path_in = [](const Judgement& judgement, const std::string& name) {
    return format_path(std::ranges::find(judgement.series, name, &NamedSeries::name)->steps);
  };
  Table table{.columns = {{"Series"}, {"Real"}, {"Model"}}};
  for (const Distance& distance : model.closest.judgement.distances) {
    if (distance.within(result.scenario.observed->tolerance)) continue;
    table.rows.push_back({distance.series, path_in(result.judgement, distance.series),
                          path_in(model.closest.judgement, distance.series)});
  }
  document.table(std::move(table));
}

void add_model_match(Document& document, const Recording& result) {
  const recording::ModelMatch& model = result.model;
  const Duration tolerance = result.scenario.observed->tolerance;
  const std::vector<std::string> violated = violated_checks(model.closest.judgement);
  document.heading(fmt::format("The model {}: {} of {} are within {}",
                               model_matches(result) ? "matches" : "does not match", model.within,
                               count_of(model.seeds, "seed"), format_duration(tolerance)));
  document.paragraph({fmt::format("The closest is seed {}, which violates {}.", model.closest.seed,
                                  violated.empty() ? "no check" : list_of(violated, violated.size())),
                      violated == violated_checks(result.judgement) ? Tone::kPlain : Tone::kWarning});
  document.table(distance_table(model.closest.judgement.distances, tolerance));
  if (!model_matches(result)) add_differences(document, result);
  if (result.judgement.distances.empty()) return;
  document.heading("Distance from the scenario's earlier `observed`");
  document.table(distance_table(result.judgement.distances, tolerance));
}

}  // namespace

Document document(const Recording& result, bool whole_timeline) {
  const Judgement& judgement = result.judgement;
  const TimeFormat time = time_format(result.summary);
  Document report;
  add_record_verdict(report, result);
  report.paragraph(fmt::format("Scenario {}, {} on {}.", result.summary.name,
                               format_duration(result.summary.duration), list_of(result.programs)));
  add_placement_warning(report, result.summary);
  report.list("Exits", first_few({result.exits.begin(), result.exits.end()}, "--format json lists"));
  add_violations(report, judgement.violations, time);
  if (!result.timeline.empty() && (whole_timeline || judgement.violations.empty())) {
    report.heading("Timeline");
    add_steps(report, result.timeline, time, whole_timeline ? result.timeline.size() : 10);
  }
  add_chart(report, judgement.series, judgement.violations, result.summary.duration, time);
  add_model_match(report, result);
  const std::vector<std::string>& differences = result.placement.differences;
  report.list("The scheduler and the model's filters differ",
              first_few({differences.begin(), differences.end()}, "--format json lists"));
  add_basis(report, result.summary);
  report.paragraph(fmt::format("Wrote {}, and the logs in {}.", result.scenario_file, result.logs_folder));
  report.command("The model's run", {"scalerace", "run", as_argument(result.scenario_file), "--seed",
                                     std::to_string(result.model.closest.seed)});
  return report;
}

std::string json(const Recording& result) {
  Json object = result_head("record");
  object["scenario"] = result.summary.name;
  object["duration"] = json_seconds(result.summary.duration);
  object["start"] = json_start(result.zero);
  object["programs"] = result.programs;
  object["file"] = result.scenario_file;
  object["logs"] = result.logs_folder;
  object["exits"] = result.exits;
  add_judgement(object, result.judgement);
  Json& model = object["model"] = {{"matches", model_matches(result)},
                                   {"tolerance", json_seconds(result.scenario.observed->tolerance)},
                                   {"seeds", result.model.seeds},
                                   {"seedsWithin", result.model.within}};
  model["placement"] = {{"bindings", result.placement.bindings},
                        {"pendingPods", result.placement.pending},
                        {"differences", result.placement.differences}};
  add_judgement(model["closest"] = {{"seed", result.model.closest.seed}}, result.model.closest.judgement);
  add_basis(object, result.summary);
  return to_text(object);
}

}  // namespace scalerace::reports
