#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "analysis/explore/shrink.h"
#include "analysis/test_cases.h"
#include "tests/analysis/explore/searching.h"
#include "tests/support/build_type.h"
#include "tests/support/refusal.h"

namespace scalerace::testing {
namespace {

using namespace explore;

// The double scale-down that a search of up-and-down comes to first, as `explore` would write it.
Example double_scale_down(std::vector<std::string> overrides, const std::string& policy, int within) {
  overrides.emplace_back("duration=15m");
  const Subject subject = healthy("up-and-down", overrides);
  const auto first = first_finding(Search(subject, policy_named(policy), {.runs = within}), within,
                                   CheckKind::kDoubleScaleDown);
  REQUIRE(first);
  const Search search(subject, policy_named(policy), {.runs = first->second.run + 1});
  for (const Finding& finding : search.run({.jobs = 2}).findings()) {
    if (finding.example->shape.goal.check == CheckKind::kDoubleScaleDown) return *finding.example;
  }
  FAIL("a search of as many runs does not find it again");
  return {};
}

void check_replays_and_passes(const Example& example) {
  const ScenarioSource source = ScenarioSource::from_text(example.scenario);
  const Subject written(source, {});
  const RunResult run =
      written.run(PolicyChoice().for_scenario(written.scenario()), {.seed = written.scenario().seed});
  const auto again = std::ranges::find(run.judgement.violations, example.violation->check, &Violation::check);
  REQUIRE(again != run.judgement.violations.end());
  CHECK(again->at == example.violation->at);
  CHECK(run_cases(plan_cases(source, {}, {}, std::nullopt), {}).failed() == 0);
}

// Unoptimised runs are some twenty times slower.
int ledger_runs() { return is_optimised() ? 600 : 20; }

}  // namespace

TEST_CASE("naive yields the double scale-down from a healthy scenario") {
  const Example example = double_scale_down({}, "naive", 2000);
  CHECK(example.faults.size() >= 1);
  CHECK(example.faults.size() <= 2);
  check_replays_and_passes(example);
}

TEST_CASE("stock yields the hole in Gardener's fix") {
  const Example example = double_scale_down(first_ledger_releases(), "stock", 5000);
  CHECK(example.faults.size() >= 1);
  check_replays_and_passes(example);
}

TEST_CASE("intent-ledger has no finding") {
  for (const std::string& name : healthy_scenarios()) {
    const ExploreResult result =
        Search(healthy(name), policy_named("intent-ledger"), {.runs = ledger_runs()}).run({.jobs = 2});
    CHECK(result.runs == ledger_runs());
    for (const Finding& finding : result.findings()) FAIL_CHECK(finding.example->scenario);
  }
}

TEST_CASE("a run depends on the seed and its number alone") {
  const auto counts = [](uint64_t seed, int runs) {
    const Search search(healthy("up-and-down", {"duration=15m"}), policy_named("stock"),
                        {.seed = seed, .runs = runs});
    std::string text;
    for (const auto& [kind, tried] : search.run_family(3).tried) {
      for (const auto& [label, count] : tried.labels)
        text += fmt::format("{} {} {}\n", label, count.runs, count.effective);
    }
    return text;
  };
  CHECK(counts(1, 40) == counts(1, 4000));
  CHECK(counts(1, 40) != counts(2, 40));
}

TEST_CASE("a search with nothing to do is refused") {
  const Subject subject = healthy("up-and-down");
  const auto refusal_for = [&](const ExploreRequest& request) {
    return refusal_of([&] { const Search search(subject, policy_named("stock"), request); });
  };
  CHECK(refusal_for({.kinds = {EventKind::kMetricsOutage}}) == doctest::Contains("nothing that these kinds"));
  CHECK(refusal_for({.match = true}) == doctest::Contains("no `observed`"));
  CHECK(refusal_of([] { parse_fault_kinds("hang,restrat"); }) == doctest::Contains("Did you mean `restart`"));
}

TEST_CASE("shrinking leaves the fewest, shortest and roundest faults") {
  const std::vector<Event> faults{{.at = 10'300ms, .length = 50s, .action = action::Restart{}},
                                  {.at = 93'417ms, .length = 171'003ms, .action = action::Hang{}},
                                  {.at = 400'001ms, .action = action::LoseNode{GroupId{0}, 3}}};
  // A hang from 2m to 2m8s, and two lost nodes after it.
  const ShowsWith shows = [](const std::vector<Event>& left) {
    const auto hang = std::ranges::find(left, EventKind::kHang, &Event::kind);
    const auto loss = std::ranges::find(left, EventKind::kLoseNode, &Event::kind);
    return hang != left.end() && hang->at <= 120s && hang->at + *hang->length >= 128s && loss != left.end() &&
           loss->at > 128s && std::get<action::LoseNode>(loss->action).count >= 2;
  };
  const std::vector<Event> shrunk = shrink_faults(faults, {}, shows);
  REQUIRE(shrunk.size() == 2);
  CHECK(shrunk[0].at == 2min);
  CHECK(shrunk[0].length == 10s);
  CHECK(shrunk[1].at == 6min);
  CHECK(std::get<action::LoseNode>(shrunk[1].action).count == 2);
}

TEST_CASE("runs that needed more than a finding's causes count under it") {
  ExploreResult result;
  const auto add = [&](Shape shape, int runs) {
    result.shapes[shape] = {.runs = runs, .example = Example{shape}};
  };
  add({{CheckKind::kIdleNode}, {}}, 1);
  add({{CheckKind::kIdleNode}, {"b"}}, 2);
  add({{CheckKind::kIdleNode}, {"a", "b"}}, 4);
  add({{CheckKind::kIdleNode}, {"a", "c"}}, 8);
  add({{CheckKind::kFlapping}, {"a", "b"}}, 16);
  std::vector<int> runs;
  for (const Finding& finding : result.findings()) runs.push_back(finding.runs);
  CHECK(runs == std::vector{16, 8, 6, 1});
}

}  // namespace scalerace::testing
