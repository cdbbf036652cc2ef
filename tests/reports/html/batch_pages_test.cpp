#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "reports/html/pages.h"
#include "tests/reports/html/occurrences.h"

namespace scalerace::html {
namespace {

PolicyOutcome outcome_with_target(const std::string& policy, StepSeries target) {
  PolicyOutcome outcome{policy};
  outcome.shown.judgement.series = {{"nodeGroups.idle.target", {{0s, 1}}},
                                    {"nodeGroups.z3.target", std::move(target)}};
  return outcome;
}

std::string page_comparing(StepSeries one, StepSeries other) {
  ScenarioComparison comparison{.scenario = {.duration = 100s}, .contrast = Contrast::kNoViolation};
  comparison.policies = {outcome_with_target("one", std::move(one)),
                         outcome_with_target("other", std::move(other))};
  const Activity activity{.duration = 100s};
  return compare_page({{comparison}}, {{activity, activity}}, {});
}

SweepPoint point_at(const std::string& value, double node_hours, double waiting) {
  RunResult run;
  for (const Metric metric : all_of<Metric>()) run.judgement.metrics[metric] = waiting;
  run.judgement.metrics[Metric::kNodeHours] = node_hours;
  run.judgement.metrics[Metric::kOverloadSeconds] = 0;
  run.judgement.metrics[Metric::kCost].reset();
  SweepPoint point{{value}};
  point.tally.add(run);
  return point;
}

TEST_CASE("a comparison draws the policies in one chart, and marks where they first differ") {
  const std::string page = page_comparing({{0s, 6}, {20s, 3}, {40s, 0}}, {{0s, 6}, {20s, 3}});
  CHECK(occurrences_in(page, "class='chart'") == 1);
  CHECK(occurrences_in(page, "class='series policy0' d='M0 6H20000V3H40000V0H100000'") == 1);
  CHECK(occurrences_in(page, "class='series policy1' d='M0 6H20000V3H100000'") == 1);
  CHECK(occurrences_in(page, "class='moment' x1='40%'") == 1);
  CHECK(occurrences_in(page, "is 0 under one, and 3 under other") > 0);
}

TEST_CASE("a comparison of policies that never differ says so") {
  const std::string page = page_comparing({{0s, 6}, {20s, 3}}, {{0s, 6}, {20s, 3}});
  CHECK(occurrences_in(page, "class='moment'") == 0);
  CHECK(occurrences_in(page, "never differ") == 1);
}

TEST_CASE("a sweep marks the cheapest setting that meets the requirements, the frontier and the failures") {
  SweepResult result{.axes = {{"delay"}}, .requirements = {parse_sweep_requirement("pendingP99 < 50s")}};
  result.points = {point_at("1m", 10, 100), point_at("5m", 15, 20), point_at("6m", 15, 20),
                   point_at("9m", 20, 0), point_at("1h", 20, 40)};
  const std::string whole = sweep_page(result, {});
  const std::string page = whole.substr(whole.find("<h2>Cost against waiting"));
  CHECK(occurrences_in(page, "href='#halo' class='chosen' x='50%'") == 1);
  CHECK(occurrences_in(page, "href='#cross' class='bad' x='4%'") == 1);
  CHECK(occurrences_in(page, "href='#ring' class='setting' x='96%'") == 1);
  CHECK(occurrences_in(page, "<line class='frontier'") == 2);
  CHECK(occurrences_in(page, ">5m (+1 alike)<") == 1);
}

TEST_CASE("a sweep draws each required limit, and the seeds that cross it") {
  SweepResult result{.axes = {{"delay"}},
                     .requirements = {parse_sweep_requirement("pendingP99 < 50s"),
                                      parse_sweep_requirement("nodeHours <= 15")}};
  result.seeds.count = 3;
  result.points = {point_at("1m", 10, 0)};
  for (const double waiting : {25, 100}) result.points[0].absorb(point_at("1m", 20, waiting));
  const std::string page = sweep_page(result, {});
  CHECK(occurrences_in(page, "<figure") == 2);
  // Each limit is in the middle of its scale. That on the cost is in both charts.
  CHECK(occurrences_in(page, "class='limit' x1='0%' y1='156' x2='100%' y2='156'") == 1);
  CHECK(occurrences_in(page, "class='limit' x1='50%' y1='16' x2='50%'") == 2);
  CHECK(occurrences_in(page, "class='seeds' x1='96%' y1='284.8' x2='96%' y2='27.2'") == 1);
  CHECK(occurrences_in(page, "pending p99 25s (0s to 1m40s)") == 1);
}

TEST_CASE("the difference in cost follows each verdict of a comparison") {
  const auto comparison = [](double one, double other) {
    ScenarioComparison made{.scenario = {.duration = 100s}, .contrast = Contrast::kNoViolation};
    made.policies = {{"one", point_at("", one, 40).tally}, {"other", point_at("", other, 10).tally}};
    return made;
  };
  reports::Document report;
  report.verdict("First verdict", reports::Tone::kPlain);
  report.verdict("Second verdict", reports::Tone::kPlain);
  const std::vector<Activity> activities(2, {.duration = 100s});
  const std::string page =
      compare_page({{comparison(10, 12.5), comparison(0, 3)}}, {activities, activities}, report);
  const std::vector places{page.find("First verdict"),
                           page.find("12.5 <b>(+2.5, +25%)"),
                           page.find("10 <b>(\u221230, \u221275%)"),
                           page.find("Second verdict"),
                           page.find("3 <b>(+3)"),
                           page.find("<figure")};
  CHECK(std::ranges::is_sorted(places));
}

TEST_CASE("of two close settings, each has its label on its own side") {
  const std::string page = sweep_page({.axes = {{"delay"}},
                                       .points = {point_at("lower", 10, 50), point_at("upper", 10, 53),
                                                  point_at("cheap", 5, 100), point_at("dear", 20, 0)}},
                                      {});
  const auto height = [&](const std::string& label) {
    return std::stod(page.substr(page.rfind(" y='", page.find(">" + label + "<")) + 4));
  };
  CHECK(height("upper") < height("lower"));
}

TEST_CASE("a sweep whose settings all come out at zero still has scales") {
  const std::string page = sweep_page({.axes = {{"delay"}}, .points = {point_at("1m", 0, 0)}}, {});
  CHECK(occurrences_in(page, "href='#dot' class='setting' x='4%'") == 1);
}

}  // namespace
}  // namespace scalerace::html
