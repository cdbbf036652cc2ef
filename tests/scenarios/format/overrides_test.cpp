#include <doctest/doctest.h>

#include "input/yaml_reader.h"
#include "models/autoscaler/settings.h"
#include "scenarios/format/named_items.h"
#include "scenarios/format/writer.h"
#include "tests/scenarios/format/loading.h"

namespace scalerace::testing {
namespace {

using doctest::Contains;

TEST_CASE("a path names items by name or position, and the longest name wins") {
  const std::string text =
      "workloads: [{name: a}, {name: a.replicas}, {name: c, namespace: p}, {name: c, namespace: q}]";
  const Scenario scenario =
      load(text, {"workloads.a.replicas.replicas=2", "workloads.0.replicas=3", "workloads.q/c.replicas=4"});
  CHECK(scenario.workloads[0].replicas == 3);
  CHECK(scenario.workloads[1].replicas == 2);
  CHECK(scenario.workloads[2].replicas == 1);
  CHECK(scenario.workloads[3].replicas == 4);
  CHECK(refusal(text, {"workloads.c.replicas=1"}) == Contains("NAMESPACE/NAME"));
}

TEST_CASE("a path reaches into defaults") {
  const Scenario scenario =
      load(kCluster, {"nodeGroups.a.bootTime.max=3m", "api.latency.min=1ms", "checks.flapping.reversals=2",
                      "workloads.web.hpa.metrics.0.resource.target.averageUtilization=50",
                      "workloads.web.hpa.behavior.scaleUp.policies.1.value=30"});
  CHECK(scenario.groups[0].boot_time == Delay{90s, 3min});
  CHECK(scenario.api.latency == Delay{1ms, 50ms});
  CHECK(scenario.checks.flapping_reversals == 2);
  CHECK(scenario.workloads[0].hpa->metrics.at(0).utilization == 50);
  CHECK(scenario.workloads[0].hpa->behavior->scale_up.policies.at(1).value == 30);
}

TEST_CASE("keys may hold dots") {
  const Scenario scenario =
      load(kCluster, {"nodeGroups.a.node.nvidia.com/gpu=2", "nodeGroups.a.node.labels.example.com/pool=1.10",
                      "workloads.web.load.external.queue.depth=[[0s, 1]]",
                      "workloads.web.load.external.queue.depth.0.1=7"});
  CHECK(scenario.groups[0].node.allocatable.at("nvidia.com/gpu") == Quantity::whole(2));
  CHECK(scenario.groups[0].node.labels.at("example.com/pool") == "1.10");
  CHECK(scenario.workloads[0].load.external.at("queue.depth") == StepSeries{{0s, 7000}});
}

TEST_CASE("a path adds and removes items, and null restores a default") {
  const Scenario scenario = load(kCluster + "duration: 5m\nevents: [{at: 1s, do: hang, component: mcm}]",
                                 {"events.1={at: 2s, do: restart, component: hpa}", "events.0=null",
                                  "events.0.for=9s", "workloads.web.hpa=null", "duration=null"});
  REQUIRE(scenario.events.size() == 1);
  CHECK(scenario.events[0].kind() == EventKind::kRestart);
  CHECK(scenario.events[0].length == 9s);
  CHECK_FALSE(scenario.workloads[0].hpa);
  CHECK(scenario.duration == 1h);
}

TEST_CASE("what is set for one copy holds over what is set for all") {
  const Scenario scenario =
      load(kCluster, {"nodeGroups.a.copies=3", "nodeGroups.a-2.min=2", "nodeGroups.a.min=1"});
  CHECK(scenario.groups[0].min == 1);
  CHECK(scenario.groups[1].min == 2);
  CHECK(scenario.groups[2].min == 1);
}

TEST_CASE("a flag can be set where the file lists them") {
  const Scenario scenario = load(kCluster + "autoscaler: {flags: [--scan-interval=5s, --max-nodes-total=7]}",
                                 {"autoscaler.flags.scan-interval=6s"});
  CHECK(scenario.settings.get<autoscaler::Settings>().flags.scan_interval == 6s);
  CHECK(scenario.settings.get<autoscaler::Settings>().flags.max_nodes_total == 7);
}

TEST_CASE("a bad override is refused in its own name") {
  CHECK(refusal(kCluster, {"nodeGroups.a.mni=1"}) ==
        "--set nodeGroups.a.mni=1:0: `nodeGroups.a` has no field `mni` | Did you mean `min`?");
  CHECK(refusal(kCluster, {"workloads.wbe.replicas=1"}) == Contains("Did you mean `web`?"));
  CHECK(refusal(kCluster, {"events.0.at=1s"}) == Contains("`events` has no item `0`"));
  CHECK(refusal(kCluster, {"seed.x=1"}) == Contains("end the PATH there"));
  CHECK(refusal(kCluster, {"nodeGroups.a.min=x"}) == Contains("--set nodeGroups.a.min=x:0: `min` is `x`"));
  CHECK(refusal(kCluster, {"nodeGroups.a.node.cpus=1"}) == Contains("Did you mean `cpu`?"));
  CHECK(refusal(kCluster, {"seed=[1"}) == Contains("--set seed=[1:0: not valid YAML"));
  CHECK(refusal(kCluster, {"policy=exec:x"}) == Contains("--policy"));
}

TEST_CASE("a case's set keeps its line, and its series are those of its own cluster") {
  const ScenarioSource source = ScenarioSource::from_text(kCluster + R"(cases:
  - {set: {nodeGroups.a.copies: 2}, expect: {final: {nodeGroups.a-2.target: 0}}}
  - {set: {nodeGroups.a.copies: 3}, expect: {final: {nodeGroups.a.target: 0}}}
  - {set: {nodeGroups.a.min: 9}})",
                                                          "s.yaml");
  const std::vector<Case> cases = source.scenario().cases;
  CHECK(source.scenario(cases[0].set).groups.size() == 2);
  CHECK(refusal_of([&] { source.scenario(cases[1].set); }) == Contains("s.yaml:6: there is no series"));
  CHECK(refusal_of([&] { source.scenario(cases[2].set); }) ==
        Contains("s.yaml:7: node group `a` has `min` 9"));
}

TEST_CASE("a flag that is named alone is pointed to its path") {
  CHECK(refusal(kCluster, {"scan-interval=5s"}) ==
        Contains("Did you mean `autoscaler.flags.scan-interval`?"));
  CHECK(refusal(kCluster, {"--machine-creation-timeout=5m"}) ==
        Contains("Did you mean `mcm.machineControllerFlags.machine-creation-timeout`?"));
}

TEST_CASE("a case's scenario need not hold the other cases") {
  const ScenarioSource source = ScenarioSource::from_text(kCluster + "cases: [{name: a}, {name: b}]");
  const std::vector<Case> cases = source.scenario({}, 1).cases;
  REQUIRE(cases.size() == 1);
  CHECK(cases[0].name == "b");
}

TEST_CASE("a scenario's fields go over its manifests' by name") {
  const Value base =
      parse_yaml("workloads: [{name: a, namespace: p, replicas: 2, pdb: {minAvailable: 1}}, {name: b}]", "m");
  const Value over =
      parse_yaml("workloads: [{name: a, pdb: {maxUnavailable: 0}}, {name: b, namespace: q}]", "s");
  CHECK(
      to_inline_yaml(merge_scenarios(base, over)["workloads"]) ==
      "[{name: a, namespace: p, replicas: 2, pdb: {maxUnavailable: 0}}, {name: b}, {name: b, namespace: q}]");
}

}  // namespace
}  // namespace scalerace::testing
