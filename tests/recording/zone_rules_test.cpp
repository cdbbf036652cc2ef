#include "recording/facts/zone_rules.h"

#include <doctest/doctest.h>

#include "import/load.h"
#include "models/autoscaler/decisions.h"

namespace scalerace::recording {
namespace {

TEST_CASE("a zone is forbidden for as long as one more pod would skew the spread") {
  const Scenario scenario = ScenarioSource::from_text(R"(
    nodeGroups:
      - {name: a, zone: a, max: 3, node: {cpu: 1, memory: 1Gi}}
      - {name: b, zone: b, max: 3, node: {cpu: 1, memory: 1Gi}}
    workloads:
      - name: web
        topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}])")
                                .scenario();
  const Catalog catalog(scenario.groups, scenario.workloads);
  const Time now{};
  Facts facts(catalog, now);
  ZoneRules rules(catalog, facts);
  const auto last_verdict = [&] { return *facts.entries().back().record.as<autoscaler::PendingJudged>(); };

  rules.on_node({0}, 1);
  rules.on_pod({.workload = {0}, .pod = {0}, .group = {0}}, {0});
  CHECK(facts.entries().empty());  // a zone without a node does not count
  rules.on_node({1}, 1);
  REQUIRE(facts.entries().size() == 1);
  CHECK(last_verdict().group == GroupId{0});
  CHECK(last_verdict().verdict == autoscaler::PendingVerdict::kTopologyForbids);
  rules.on_pod({.workload = {0}, .pod = {1}, .group = {1}}, {1});
  CHECK(last_verdict().verdict == autoscaler::PendingVerdict::kCandidate);
}

}  // namespace
}  // namespace scalerace::recording
