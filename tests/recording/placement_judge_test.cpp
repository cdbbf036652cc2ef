#include "recording/facts/placement_judge.h"

#include <doctest/doctest.h>

#include "import/load.h"

namespace scalerace::recording {
namespace {

struct TwoZones {
  void add_node(int zone) {
    judge.set_node({.id = {zone}, .group = {zone}, .shape = {zone}, .status = {.ready = true}}, "node");
  }
  void set_pod(int id, int node, Time now = {}) {
    judge.set_pod({{.pod = {id}, .workload = {0}}, "pod", {node}}, now);
  }

  Scenario scenario = ScenarioSource::from_text(R"(
    nodeGroups:
      - {name: a, zone: a, max: 3, node: {cpu: 1, memory: 1Gi}}
      - {name: b, zone: b, max: 3, node: {cpu: 1, memory: 1Gi}}
    workloads: [{name: web, topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone}]}])")
                          .scenario();
  Catalog catalog{scenario.groups, scenario.workloads};
  PlacementJudge judge{catalog};
};

TEST_CASE_FIXTURE(TwoZones, "a zone is ruled out for as long as one more pod would skew the spread") {
  add_node(0);
  set_pod(0, 0);
  set_pod(1, -1);
  CHECK_FALSE(judge.ruled_out({0}).at({0}));  // a zone without a node does not count
  add_node(1);
  CHECK(judge.ruled_out({0}).at({0}));
  CHECK_FALSE(judge.ruled_out({1}).at({0}));
}

TEST_CASE_FIXTURE(TwoZones,
                  "a binding may overtake that of an earlier pod, but a later pod does not excuse it") {
  add_node(0);
  add_node(1);
  set_pod(0, 0);
  SUBCASE("earlier") {
    set_pod(1, -1);
    set_pod(2, 0);
    set_pod(1, 1);
    CHECK(judge.finish().differences.empty());
  }
  SUBCASE("later") {
    set_pod(1, 0);
    set_pod(2, 1);
    CHECK(judge.finish().differences ==
          std::vector<std::string>{"the scheduler bound pod to node, which the model refuses"});
  }
}

TEST_CASE_FIXTURE(TwoZones, "a pod that waits beside a place is a difference, after the longest back-off") {
  set_pod(0, -1);
  judge.review(0s);
  add_node(0);
  for (const Time now : {20s, 30s}) judge.review(now);
  CHECK(judge.finish().differences.empty());
  judge.review(35s);
  CHECK(judge.finish().differences.size() == 1);
}

TEST_CASE_FIXTURE(TwoZones, "a pod that the scheduler has not tried yet is no difference") {
  add_node(0);
  judge.set_pod({.info = {.pod = {0}, .workload = {0}}, .tried = false}, 0s);
  for (const Time now : {0s, 20s}) judge.review(now);
  CHECK(judge.finish().differences.empty());
  set_pod(0, -1);
  for (const Time now : {21s, 36s}) judge.review(now);
  CHECK(judge.finish().differences.size() == 1);
}

}  // namespace
}  // namespace scalerace::recording
