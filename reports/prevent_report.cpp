#include "reports/prevent_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <span>

#include "input/words.h"
#include "reports/json/json.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

using prevent::Prevention;
using prevent::Remedy;

constexpr std::array kRemedyCosts{Metric::kNodeHours, Metric::kPendingPodSeconds, Metric::kApiRequests};

std::string remedy_name(const Remedy& remedy) {
  return fmt::format("{}", fmt::join(remedy.settings(), " + "));
}

std::vector<std::string> names_of_all(const auto& items) {
  std::vector<std::string> names;
  for (const auto item : items) names.emplace_back(name_of(item));
  return names;
}

// What the runs of a remedy had.
std::string how_challenged(const Prevention& prevention) {
  if (prevention.faults.empty()) return "with other seeds and timings";
  return fmt::format("with faults of the same kinds ({}) aimed anew",
                     fmt::join(names_of_all(prevention.faults), ", "));
}

std::string why_of(const Remedy& remedy, const Prevention& prevention) {
  if (remedy.objection) return remedy.objection->why;
  return fmt::format("{} stayed away in {} {}", list_of_checks(prevention.checks),
                     count_of(remedy.runs, "run"), how_challenged(prevention));
}

std::vector<Text> cost_row(Text name, const Tally& cost, std::string runs) {
  std::vector<Text> row{std::move(name)};
  for (const Metric metric : kRemedyCosts) row.emplace_back(format_metric(metric, cost[metric].median()));
  row.emplace_back(std::move(runs));
  return row;
}

Table cost_table(const Prevention& prevention, std::span<const Remedy> accepted) {
  constexpr size_t kLongestFirst = 52;
  Table table{.columns = {{"remedy"}}};
  for (const Metric metric : kRemedyCosts)
    table.columns.push_back({std::string(metric_label(metric)), Align::kRight});
  table.columns.push_back({"runs", Align::kRight});
  table.rows.push_back(cost_row({"none: the incident", Tone::kQuiet}, prevention.cost, ""));
  for (const Remedy& remedy : accepted)
    table.rows.push_back(
        cost_row({remedy_name(remedy), Tone::kGood}, remedy.cost, std::to_string(remedy.runs)));
  // Only the last column wraps.
  if (std::ranges::any_of(table.rows,
                          [](const auto& row) { return row.front().text.size() > kLongestFirst; })) {
    std::ranges::rotate(table.columns, table.columns.begin() + 1);
    for (std::vector<Text>& row : table.rows) std::ranges::rotate(row, row.begin() + 1);
  }
  return table;
}

void add_accepted(Document& document, const Prevention& prevention, std::span<const Remedy> accepted) {
  document.table(cost_table(prevention, accepted));
  document.paragraph(fmt::format(
      "Costs are medians over {}, in {}. The incident stayed away in all the runs of each, also {}.",
      describe_seeds(prevention.seeds), format_duration(prevention.scenario.duration),
      how_challenged(prevention)));
  if (std::ranges::count(accepted, prevent::RemedyKind::kPolicy, &Remedy::kind) > 0)
    document.paragraph(
        "A policy stands for a change to the controllers' code. It is not a flag that you can set.");
  for (const Remedy& remedy : accepted) {
    if (remedy.still_possible.empty()) continue;
    document.warning(
        fmt::format("With {}, some runs still violated {}, as they do without it.", remedy_name(remedy),
                    list_of_checks({remedy.still_possible.begin(), remedy.still_possible.end()})));
  }
}

bool is_next_release(const Remedy& remedy, const Remedy& before) {
  return remedy.kind == prevent::RemedyKind::kRelease && before.kind == remedy.kind &&
         before.set.front().path == remedy.set.front().path && before.objection->why == remedy.objection->why;
}

// Each reason once, with its remedies. Releases that follow one another are a range.
std::vector<std::pair<std::string, std::vector<std::string>>> by_reason(std::span<const Remedy> rejected) {
  std::vector<std::pair<std::string, std::vector<std::string>>> reasons;
  for (size_t first = 0, end = 1; first < rejected.size(); first = end++) {
    while (end < rejected.size() && is_next_release(rejected[end], rejected[first])) ++end;
    const Remedy& remedy = rejected[first];
    auto reason =
        std::ranges::find(reasons, remedy.objection->why, [](const auto& one) { return one.first; });
    if (reason == reasons.end()) reason = reasons.insert(reason, {remedy.objection->why, {}});
    reason->second.push_back(end - first == 1 ? remedy_name(remedy)
                                              : fmt::format("{}={} to {}", remedy.set.front().path,
                                                            remedy.set.front().value,
                                                            rejected[end - 1].set.front().value));
  }
  return reasons;
}

void add_rejected(Document& document, std::span<const Remedy> rejected) {
  constexpr size_t kMostNames = 8;
  for (const bool passes_replays : {true, false}) {
    std::vector<Remedy> alike;
    std::ranges::copy_if(rejected, std::back_inserter(alike),
                         [&](const Remedy& remedy) { return remedy.passes_replays == passes_replays; });
    if (alike.empty()) continue;
    std::vector<Text> items;
    for (const auto& [why, names] : by_reason(alike))
      items.emplace_back(fmt::format("{}: {}.", list_of(names, kMostNames), why));
    document.heading(passes_replays ? "These end the incident as it happened, but fail in a similar one"
                                    : "These would not have prevented it");
    document.list("", first_few(std::move(items), "--format json lists"));
  }
  if (!rejected.empty())
    document.paragraph({"With --format json, each has the command for a run that shows this.", Tone::kQuiet});
}

Json json_cost(const Tally& cost) {
  if (cost.runs == 0) return {};
  Json object = Json::object();
  for (const Metric metric : all_of<Metric>())
    object[std::string(name_of(metric))] = cost[metric].empty() ? Json() : json_number(cost[metric].median());
  return object;
}

Json json_remedy(const Remedy& remedy, const Prevention& prevention) {
  const std::optional<prevent::Objection>& objection = remedy.objection;
  return {{"set", remedy.settings()},
          {"prevents", !objection},
          {"why", why_of(remedy, prevention)},
          {"kind", name_of(remedy.kind)},
          {"flaw", objection ? Json(name_of(objection->flaw)) : Json()},
          {"passesReplays", remedy.passes_replays},
          {"runs", remedy.runs},
          {"metrics", json_cost(remedy.cost)},
          {"stillPossible", names_of_all(remedy.still_possible)},
          {"replay", objection && !objection->replay.empty() ? Json(objection->replay) : Json()}};
}

}  // namespace

Document document(const Prevention& prevention) {
  const std::span<const Remedy> remedies(prevention.remedies);
  const auto accepted = static_cast<size_t>(prevention.accepted());
  const std::string limits = accepted > 0 ? verdict_limits(prevention.scenario, false) : "";
  Document document;
  document.verdict(fmt::format("{} of {} remedies would have prevented {} in {}{}",
                               accepted > 0 ? std::to_string(accepted) : "None", remedies.size(),
                               list_of_checks(prevention.checks), prevention.scenario.name, limits),
                   accepted == 0    ? Tone::kBad
                   : limits.empty() ? Tone::kGood
                                    : Tone::kWarning);
  add_placement_warning(document, prevention.scenario);
  if (accepted > 0) add_accepted(document, prevention, remedies.first(accepted));
  add_rejected(document, remedies.subspan(accepted));
  add_basis(document, prevention.scenario);
  return document;
}

std::string json(const Prevention& prevention) {
  const auto remedy = [&](const Remedy& one) { return json_remedy(one, prevention); };
  Json object = result_head("prevent");
  object.update({{"scenario", prevention.scenario.name},
                 {"policy", prevention.policy},
                 {"seed", prevention.seeds.first},
                 {"checks", names_of_all(prevention.checks)},
                 {"faults", names_of_all(prevention.faults)},
                 {"metrics", json_cost(prevention.cost)},
                 {"remedies", json_list(prevention.remedies, remedy)}});
  add_basis(object, prevention.scenario);
  return to_text(object);
}

}  // namespace scalerace::reports
