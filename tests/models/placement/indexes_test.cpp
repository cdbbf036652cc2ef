#include <doctest/doctest.h>

#include "import/load.h"
#include "models/cluster/domain_counts.h"
#include "models/cluster/ordinals.h"
#include "models/objects/catalog.h"
#include "models/objects/pod_selector.h"
#include "models/objects/volumes.h"

namespace scalerace::cluster {
namespace {

Catalog catalog_of(const std::string& workloads) {
  const Scenario scenario = ScenarioSource::from_text(R"(
nodeGroups:
  - {name: a, zone: a, max: 1, node: {cpu: 1, memory: 1Gi, labels: {rack: r1}}}
  - {name: b, zone: b, max: 1, node: {cpu: 1, memory: 1Gi}}
workloads: )" + workloads)
                                .scenario();
  return {scenario.groups, scenario.workloads};
}

TEST_CASE("a term selects by labels and namespaces, and equal sets are one") {
  const Catalog catalog =
      catalog_of(R"([{name: a, labels: {app: x, tier: one}}, {name: b, labels: {app: x, tier: two}},
    {name: c, namespace: other, namespaceLabels: {team: red}, labels: {app: x}}, {name: bare}])");
  PodSelector selector(catalog.workloads());
  using Members = std::vector<WorkloadId>;
  const auto selected = [&](int owner, const PodTerm& term) {
    return selector.members(selector.select({owner}, term));
  };
  const LabelSelector by_app{{{"app", "x"}}};
  CHECK(selected(0, {}) == Members{{0}});
  CHECK(selected(0, {.selector = by_app}) == Members{{0}, {1}});
  CHECK(selected(0, {.selector = LabelSelector()}) == Members{{0}, {1}, {3}});
  CHECK(selected(0, {.selector = by_app, .match_label_keys = {"tier", "absent"}}) == Members{{0}});
  CHECK(selected(0, {.selector = by_app, .mismatch_label_keys = {"tier"}}) == Members{{1}});
  CHECK(selected(0, {.selector = by_app, .match_label_keys = {"pod-template-hash"}}) == Members{{0}});
  CHECK(selected(0, {.selector = by_app, .namespace_selector = LabelSelector{{{"team", "red"}}}}) ==
        Members{{2}});
  CHECK(selected(0, {.selector = by_app, .namespace_selector = LabelSelector()}) == Members{{0}, {1}, {2}});
  CHECK(selector.select({0}, {.selector = by_app}) == selector.select({3}, {.selector = by_app}));
  // Without labels of its own, a selector that matches nothing else is about the workload itself.
  const LabelSelector unknown{{{"app", "bare"}}};
  CHECK(selected(3, {.selector = unknown}) == Members{{3}});
  CHECK(selected(0, {.selector = unknown}).empty());
}

TEST_CASE("workloads that all avoid each other share one counter") {
  const Catalog catalog = catalog_of(R"([{name: w, copies: 50, labels: {app: x}, affinity: {podAntiAffinity:
    {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack, labelSelector: {matchLabels: {app: x}}}]}}}])");
  const PlacementRules& rules = catalog.rules();
  CHECK(std::ranges::count(rules.counters(), true, &Counter::filters) == 1);
  REQUIRE(rules.of({49}).exclusions.size() == 1);
  const TopologyId rack = rules.counter(rules.of({49}).exclusions[0].pods.counter).topology;
  CHECK(rules.topologies().name(rack, rules.topologies().domain(rack, {0})) == "r1");
  CHECK(rules.topologies().domain(rack, {1}) == kNoDomain);
}

TEST_CASE("domain counts keep levels by node, and leave out nodes without the label") {
  const Counter by_node{.topology = kByHostname, .has_levels = true};
  DomainCounts counts;
  for (const Slot slot : {4, 4, 7}) counts.add(by_node, slot, {1, 1});
  CHECK(counts.nodes_above() == std::vector{2, 1});
  counts.add(by_node, 4, {.live = -1});
  CHECK(counts.nodes_above() == std::vector{2, 0});
  CHECK(counts.by_node().on(4).all == 2);

  DomainCounts zones;
  for (const int zone : {2, kNoDomain}) zones.add({.topology = kByZone}, zone, {1, 1});
  CHECK(zones.in(2).live == 1);
  CHECK(zones.in(kNoDomain).live == 0);
  CHECK(zones.in_domains().all == 1);
  CHECK(zones.total().all == 2);
}

TEST_CASE("a volume allows the zones that it is in, or may be made in") {
  const Catalog catalog = catalog_of(
      "[{name: db, kind: StatefulSet, volumeClaimTemplates: [{name: d, zones: [a, a__b, gone], allowedZones: "
      "[b]}]}]");
  Volumes volumes(catalog.rules());
  const auto zones = [&](int ordinal) {
    return std::string(volumes.allow({0}, ordinal, {0}) ? "a" : "") +
           (volumes.allow({0}, ordinal, {1}) ? "b" : "");
  };
  CHECK(zones(0) == "a");
  CHECK(zones(1) == "ab");
  CHECK(zones(2) == "");
  CHECK(zones(3) == "b");
  CHECK_THROWS(volumes.set({0}, 0, 1));
  volumes.set({0}, 0, kNoDomain);
  CHECK(zones(0) == "b");
}

TEST_CASE("ordinals tell the gaps and the pods that are not Ready") {
  Ordinals ordinals;
  ordinals.set({.id = {7}, .ordinal = 0, .ready = true}, false);
  ordinals.set({.id = {8}, .ordinal = 2}, false);
  CHECK(ordinals.first_vacant() == 1);
  CHECK(ordinals.first_vacant(2) == 3);
  CHECK(ordinals.first_unhealthy() == 2);
  ordinals.set({.id = {8}, .ordinal = 2}, true);
  CHECK(ordinals.first_vacant(2) == 2);
  CHECK(ordinals.first_unhealthy() == Ordinals::kNone);
}

}  // namespace
}  // namespace scalerace::cluster
