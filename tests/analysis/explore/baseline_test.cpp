#include <doctest/doctest.h>

#include "import/load.h"
#include "tests/analysis/explore/searching.h"
#include "tests/support/build_type.h"

namespace scalerace::testing {
namespace {

using namespace explore;

Subject subject_of(const std::string& text) { return {ScenarioSource::from_text(text), {}}; }

template <class Own>
ExploreResult search_against_stock(const std::string& scenario, int runs) {
  const NamedPolicy own{"own", [] { return std::make_unique<Own>(); }};
  const ExploreRequest request{.runs = runs, .kinds = {EventKind::kHang}, .baseline = policy_named("stock")};
  return Search(subject_of(scenario), own, request).run({.jobs = 2});
}

// Of two like groups, one never gets its nodes.
constexpr const char* kOneBadGroup = R"(
duration: 5m
autoscaler: {flags: {expander: random}}
checks: {pending-too-long: {after: 10m}}
nodeGroups:
  - {name: bad, max: 5, node: {cpu: 4, memory: 16Gi}}
  - {name: good, max: 5, node: {cpu: 4, memory: 16Gi}}
workloads: [{name: web, replicas: 0, requests: {cpu: 3}}]
events:
  - {at: 0s, do: cloud-fault, nodeGroup: bad, mode: silent-shortage}
  - {at: 1m, do: scale, workload: web, replicas: 1})";

}  // namespace

TEST_CASE("intent-ledger does no worse than stock on generated clusters") {
  for (const char* provider : {"mcm", "aws-asg"}) {
    const int runs = is_optimised() ? 3000 : 20;
    const ExploreResult result = Search(Generated{provider}, policy_named("intent-ledger"),
                                        {.runs = runs, .baseline = policy_named("stock")})
                                     .run({.jobs = 2});
    CHECK(result.runs == runs);
    CHECK(result.tested());
    for (const Finding& finding : result.findings()) FAIL_CHECK(finding.example->scenario);
  }
}

TEST_CASE("a violation that the baseline escapes only by luck is set apart") {
  struct Tosses : Policy {
    void begin(const RunContext& run) override { seed = run.seed(); }
    std::optional<GroupId> expand(const ExpansionQuestion& question) override {
      return question.options.at(seed % question.options.size()).group;
    }
    uint64_t seed = 0;
  };
  const ExploreResult result = search_against_stock<Tosses>(kOneBadGroup, 100);
  CHECK(result.hits == 0);
  CHECK(result.set_apart.at({CheckKind::kPendingTooLong}).by_chance > 0);
}

TEST_CASE("a violation that the baseline never has is a finding") {
  struct NeverGrows : Policy {
    std::optional<int> scale_up(const ScaleUpQuestion& /*question*/) override { return 0; }
  };
  const std::string healthy =
      std::string(kOneBadGroup).replace(std::string(kOneBadGroup).find("at: 0s"), 6, "at: 4m");
  const std::vector<Finding> findings = search_against_stock<NeverGrows>(healthy, 10).findings();
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].example->shape.goal.check == CheckKind::kPendingTooLong);
}

TEST_CASE("a policy that adds far too many machines floods the API") {
  struct Churns : Policy {
    std::optional<int> scale_up(const ScaleUpQuestion& question) override {
      return question.max - question.target;
    }
  };
  const std::vector<Finding> findings = search_against_stock<Churns>(R"(
duration: 5m
nodeGroups: [{name: a, max: 80, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: web, replicas: 1, requests: {cpu: 3}}])",
                                                                     10)
                                            .findings();
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].example->shape.goal.harm == Harm::kFloodsApi);
  CHECK(findings[0].example->scenario.find("apiRequests") != std::string::npos);
}

}  // namespace scalerace::testing
