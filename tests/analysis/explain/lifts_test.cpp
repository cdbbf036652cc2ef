// Lifting the cause that an answer names changes the outcome. Plain runs judge that, and not the trials of
// `explain` itself.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string>

#include "sim/random.h"
#include "tests/analysis/explain/asking.h"
#include "tests/support/random_scenario.h"

namespace scalerace::explain {
namespace {

// Whether the counts that the answer is about differ at that time or later.
bool outcome_differs(const std::vector<NamedSeries>& one, const std::vector<NamedSeries>& other,
                     const Answer& answer, Time from) {
  std::set<std::string> names{series_name(SeriesKey::kTarget, answer.owner),
                              series_name(SeriesKey::kReadyNodes, answer.owner)};
  if (answer.measure == Measure::kPendingPods) names = {series_name(SeriesKey::kPendingPods, answer.owner)};
  if (answer.measure == Measure::kReplicas) names = {series_name(SeriesKey::kReplicas, answer.owner)};
  const auto rest = [from](StepSeries steps) {
    const int64_t first = value_at(steps, from);
    std::erase_if(steps, [&](const Step& step) { return step.at <= from; });
    steps.insert(steps.begin(), {from, first});
    return steps;
  };
  for (size_t index = 0; index < one.size(); ++index) {
    if (names.contains(one[index].name) && rest(one[index].steps) != rest(other.at(index).steps)) return true;
  }
  return false;
}

struct Tally {
  std::set<std::string> rules;
  int lifts = 0;    // of answers about pods and replicas
  int changed = 0;  // those of them that changed the outcome
};

void check_answer(const Asked& asked, const std::vector<NamedSeries>& before, Time at, const Answer& answer,
                  Tally& tally) {
  CAPTURE(answer.summary);
  CHECK((answer.reasons.empty() || answer.cause));
  if (!answer.lift) return;
  const std::string lift = words_of(answer.lift->set);
  CAPTURE(lift);
  const Asked lifted = asked.with(answer.lift->set);
  const bool changed = outcome_differs(before, lifted.series(), answer, at);
  tally.rules.insert(cause_of(answer));
  if (answer.workload.valid()) {
    ++tally.lifts;
    tally.changed += int{changed};
  }
  if (changed) return;
  // Then another cause must have stood behind it.
  for (const Answer& after : lifted.ask({.at = format_duration(at)}, false).answers) {
    if (after.subject != answer.subject || after.measure != answer.measure) continue;
    CAPTURE(after.summary);
    const Reason& cause = answer.reasons.at(answer.cause.value());
    const Reason& next = after.reasons.at(after.cause.value());
    CHECK((next.rule != cause.rule || next.message != cause.message || words_of(next.lift) != lift));
  }
}

TEST_CASE("lifting the named cause changes the outcome, or uncovers another cause") {
  constexpr uint64_t kSeeds = 24;
  Tally tally;
  for (uint64_t seed = 1; seed <= kSeeds; ++seed) {
    const auto generate = seed % 2 == 0 ? testing::random_cluster_with_faults : explore::random_cluster;
    const std::string text = generate(seed, {.hpa = true, .constrained = true, .busy = seed % 3 > 0});
    const Asked asked(ScenarioSource::from_text(text));
    const Time at = 1s * Random(seed).stream("question").between(60, 1800);
    INFO("seed ", seed, " at ", format_duration(at), "\n", text);
    const std::vector<NamedSeries> before = asked.series();
    for (const Answer& answer : asked.ask({.at = format_duration(at)}, false).answers)
      check_answer(asked, before, at, answer, tally);
  }
  MESSAGE(fmt::format("{} rules; {} of {} lifts for pods and replicas changed the outcome",
                      tally.rules.size(), tally.changed, tally.lifts));
  CHECK(tally.rules.size() >= 10);
  CHECK(tally.lifts >= 20);
  // Only a second cause, or a wait that is about to end anyway, keeps one from doing so.
  CHECK(tally.changed * 10 >= tally.lifts * 9);
}

}  // namespace
}  // namespace scalerace::explain
