#include <doctest/doctest.h>

#include <limits>

#include "analysis/compare.h"
#include "analysis/sweep.h"
#include "analysis/test_cases.h"

namespace scalerace {
namespace {

Tally tally_of(double node_hours, double waiting, double p99 = 0) {
  RunResult run;
  run.judgement.metrics[Metric::kNodeHours] = node_hours;
  run.judgement.metrics[Metric::kPendingPodSeconds] = waiting;
  run.judgement.metrics[Metric::kPendingP99] = p99;
  Tally tally;
  tally.add(run);
  return tally;
}

ScenarioComparison two_policies(const StepSeries& one, const StepSeries& other) {
  ScenarioComparison comparison{.scenario = {.duration = 10min}};
  for (const StepSeries& steps : {one, other}) {
    comparison.policies.emplace_back().shown.judgement.series = {{"nodeGroups.a.target", steps}};
  }
  return comparison;
}

TEST_CASE("a median lies between the two middle values") {
  CHECK(Spread{{{1, 1}, {2, 1}, {9, 1}}}.median() == 2);
  CHECK(Spread{{{1, 2}, {4, 2}}}.median() == 2.5);
  const double infinite = std::numeric_limits<double>::infinity();
  CHECK(Spread{{{1, 1}, {infinite, 2}}}.median() == infinite);
}

TEST_CASE("a count of seeds keeps the lowest, in any order") {
  SeedCount count;
  for (const uint64_t seed : {7, 3, 9}) count.add(seed);
  count.absorb({});
  CHECK(count.seeds == 3);
  CHECK(count.first == 3);
}

TEST_CASE("policies part where a series differs for more than a moment") {
  const StepSeries fixed{{0s, 6}, {50s, 3}};
  CHECK_FALSE(first_divergence(two_policies(fixed, {{0s, 6}, {50s + 80ms, 3}})));
  const auto divergence = first_divergence(two_policies(fixed, {{0s, 6}, {50s + 80ms, 3}, {63s, 0}}));
  REQUIRE(divergence);
  CHECK(divergence->at == 63s);
  CHECK(divergence->values == std::vector<int64_t>{3, 0});
}

TEST_CASE("a sweep marks what no other setting beats, and names the cheapest that meets the requirements") {
  SweepResult result{.requirements = {parse_sweep_requirement("pendingP99 < 2m")}};
  for (const Tally& tally : {tally_of(1, 90, 200), tally_of(2, 50), tally_of(2, 60), tally_of(3, 50),
                             tally_of(4, 10), tally_of(4, 10)}) {
    result.points.push_back({.tally = tally});
  }
  const Ranking ranking = rank(result);
  std::vector<bool> marks;
  for (const Standing& standing : ranking.standings) marks.push_back(standing.pareto);
  CHECK(marks == std::vector{true, true, false, false, true, true});
  CHECK(ranking.cost == Metric::kNodeHours);
  CHECK(ranking.cheapest == 1);
}

TEST_CASE("a requirement judges the worst seed") {
  Tally tally = tally_of(1, 0, 30);
  for (const double p99 : {30, 130, 150}) tally.absorb(tally_of(1, 0, p99));
  CHECK(parse_sweep_requirement("pendingP99 < 2m").worst_miss(tally) == 150);
  CHECK_FALSE(parse_sweep_requirement("pendingP99 <= 150").worst_miss(tally));
  CHECK_FALSE(parse_sweep_requirement("violations == 0").worst_miss(tally));
}

TEST_CASE("an axis splits at the commas outside brackets") {
  CHECK(parse_axis("a.b=2m,10m, 30m").values == std::vector<std::string>{"2m", "10m", "30m"});
  CHECK(parse_axis("api.latency={min: 1s, max: 2s},5s").values.size() == 2);
  CHECK(parse_axis("autoscaler.version=1.30,1.31").values.front() == "1.30");
  CHECK_THROWS_AS(parse_axis("a.b="), InputError);
  CHECK_THROWS_AS(parse_axis("a.b"), InputError);
}

TEST_CASE("an expectation is met only by what it names") {
  Judgement judgement{.violations = {{.check = CheckKind::kFlapping}},
                      .series = {{"t", {{0s, 6}, {1s, 5}, {2s, 3}, {9s, 0}}}}};
  judgement.violation_counts.at(static_cast<size_t>(CheckKind::kFlapping)) = 1;
  judgement.metrics[Metric::kEvictions] = 3;

  CHECK(breaches_of({}, judgement).size() == 1);
  CHECK(breaches_of({.violations = {CheckKind::kFlapping}}, judgement).empty());
  Expectation expect{.allow = {CheckKind::kFlapping}};
  CHECK(breaches_of(expect, judgement).empty());
  expect.always = {{"t", {Relation::kAtLeast, 3}}};
  CHECK(breaches_of(expect, judgement).at(0).at == 9s);
  expect.metrics = {{Metric::kEvictions, {Relation::kLess, 3}}, {Metric::kCost, {Relation::kLess, 3}}};
  CHECK(breaches_of(expect, judgement).size() == 3);

  CHECK(misses_of(Expectation{.violations = {CheckKind::kIdleNode}}, judgement).size() == 1);
  CHECK(misses_of(Expectation{.values = {{"t", {6, 3, 0}}}}, judgement).empty());
  CHECK(misses_of(Expectation{.values = {{"t", {6, 0, 3}}}}, judgement).size() == 1);
  CHECK(misses_of(Expectation{.final = {{"t", {Relation::kEqual, 0}}}}, judgement).empty());
  CHECK(misses_of(Expectation{.final = {{"t", {Relation::kEqual, 3}}}}, judgement).size() == 1);
}

TEST_CASE("a case needs its share of the seeds, and no breach on any") {
  CaseOutcome outcome{.seeds = {1, 10}, .share = 0.3, .runs = 10, .missed = {{7, 1}}};
  CHECK_FALSE(outcome.failed());
  SUBCASE("one miss more") { outcome.missed.count.seeds = 8; }
  SUBCASE("one breach") { outcome.breached.count.seeds = 1; }
  CHECK(outcome.failed());
}

TEST_CASE("a fault fails a case only if it had no effect on every seed") {
  CaseOutcome outcome{.seeds = {1, 2}};
  outcome.absorb({.runs = 1, .ineffective = {"a", "b"}});
  CHECK_FALSE(outcome.failed());
  outcome.absorb({.runs = 1, .ineffective = {"b"}});
  CHECK(outcome.ineffective == std::vector<std::string>{"b"});
  CHECK(outcome.failed());
}

}  // namespace
}  // namespace scalerace
