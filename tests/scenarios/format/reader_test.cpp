#include <doctest/doctest.h>

#include "models/asg/settings.h"
#include "tests/scenarios/format/loading.h"

namespace scalerace::testing {
namespace {

using doctest::Contains;

TEST_CASE("defaults follow from other fields") {
  const Scenario scenario =
      load("nodeGroups: [{name: a, min: 2, max: 5, provider: aws-asg, node: {cpu: 2, memory: 8Gi}}]");
  CHECK(scenario.name == "s");
  CHECK(scenario.duration == 1h);
  CHECK(scenario.groups[0].size == 2);
  CHECK(scenario.groups[0].settings.get<asg::GroupSettings>().min == 2);
  CHECK(scenario.groups[0].node.allocatable.at("pods") == Quantity::whole(110));
  CHECK(texts_of(scenario.assumptions) ==
        std::vector<std::string>{"Nodes of a take 1m30s to boot, since no bootTime is given."});
}

TEST_CASE("a limit stands in for a missing request") {
  const ResourceList requests =
      load("workloads: [{name: w, requests: {cpu: 1}, limits: {cpu: 2, memory: 1Gi}}]").workloads[0].requests;
  CHECK(requests == ResourceList{{"cpu", Quantity::whole(1)}, {"memory", Quantity::whole(1 << 30)}});
}

TEST_CASE("copies are numbered, and clashing names get their namespace") {
  const Scenario scenario = load(
      "workloads: [{name: w, copies: 2}, {name: x, namespace: p}, {name: x}]\n"
      "events: [{at: 1s, do: scale, workload: default/x, replicas: 2}]");
  std::string names;
  for (const WorkloadSpec& workload : scenario.workloads) names += workload.name + " ";
  CHECK(names == "w-1 w-2 p/x default/x ");
  CHECK(std::get<action::Scale>(scenario.events[0].action).workload.index() == 3);
}

TEST_CASE("steps of replicas become scale events") {
  const Scenario scenario = load("workloads: [{name: w, replicas: [[0s, 2], [1m, 2], [2m, 5], [2h, 1]]}]");
  CHECK(scenario.workloads[0].replicas == 2);
  REQUIRE(scenario.events.size() == 1);
  CHECK(scenario.events[0].at == 2min);
  CHECK(std::get<action::Scale>(scenario.events[0].action).replicas == 5);
}

TEST_CASE("what is allowed but hardly meant is a warning") {
  CHECK(texts_of(load(kCluster + "events: [{at: 2h, do: hang, component: mcm}]").warnings) ==
        std::vector<std::string>{"The run ends at 1h, before events.0."});
  CHECK(texts_of(
            load("workloads: [{name: w, requests: {cpu: 1}, hpa: {maxReplicas: 2}, load: {external: {queue: "
                 "[[0s, 1]]}}}]")
                .warnings) ==
        std::vector<std::string>{
            "No metric of the HPA reads workloads.w.load.external.queue. Check the name."});
}

TEST_CASE("adding to a user's value of another kind is their typo, with its place") {
  Value document = parse_yaml("a: 1\nb: {}", "file.yaml");
  CHECK_THROWS_WITH_AS(document.edit("a").set("key", {}), "this must be a map", InputError);
  CHECK_THROWS_WITH_AS(document.edit("b").push_back({}), "this must be a list", InputError);
}

TEST_CASE("bad input gets its line, cause and hint") {
  const std::vector<std::pair<const char*, const char*>> rows = {
      {"durration: 5m", "4: unknown key `durration` in `the scenario` | Did you mean `duration`?"},
      {"duration: 30", "4: `duration` is `30`, which is not a duration | Add a unit, as in `30s`."},
      {"duration: 0s", "4: `duration` is `0s`, which is not long enough"},
      {"version: 2\nfuture: 1", "4: the scenario is of version 2, and this scalerace reads version 1"},
      {"seed: -1", "4: `seed` is `-1`"},
      {"start: yesterday", "4: `start` is `yesterday`, which is not an RFC 3339 time"},
      {"policy: stock+naiv", "4: there is no policy `naiv` | Did you mean `naive`?"},
      {"policy: naive+exec:./p", "4: a scenario cannot name an `exec:` policy"},
      {"cases: [{policy: 'exec:./p'}]", "4: a scenario cannot name an `exec:` policy"},
      {"api: {latency: {min: 2s, max: 1s}}", "4: the delay's `min`, 2s, is above its `max`, 1s"},
      {"checks: {flaping: false}", "Did you mean `flapping`?"},
      {"  - {name: web}", "4: a second workload is called `web`"},
      {"  - {replicas: 1}", "4: `name` is missing in `workloads`"},
      {"  - {name: x, replicas: many}", "4: `replicas` is `many`, which is not a whole number"},
      {"  - {name: x, replicas: '${N}'}", "unrendered template"},
      {"  - {name: x, requests: {memroy: 1Gi}}", "4: unknown resource `memroy` | Did you mean `memory`?"},
      {"  - {name: x, requests: {memory: 1GB}}", "4: `memory` is `1GB`, which is not a quantity"},
      {"  - {name: x, nodeSelector: {pool:a}}", "4: `pool:a` is a key without a value"},
      {"  - {name: x, pdb: {}}", "4: a `pdb` takes exactly one"},
      {"  - {name: x, runTime: 1m}", "4: a Deployment has no `runTime`"},
      {"  - {name: x, load: {cpu: [[1m, 1], [0s, 2]]}}", "4: the step at 0s comes after that at 1m"},
      {"  - {name: x, kind: DaemonSet, hpa: {maxReplicas: 2}}", "4: an HPA cannot scale DaemonSet `x`"},
      {"  - {name: x, kind: DaemonSet}\nevents: [{at: 1s, do: scale, workload: x, replicas: 1}]",
       "5: DaemonSet `x` has no count"},
      {"  - {name: x, kind: Job}\nevents: [{at: 1s, do: rollout, workload: x}]",
       "5: a rollout of Job `x` is not modelled"},
      {"events: [{at: 1s, do: rollout}]", "4: a `rollout` takes exactly one"},
      {"events: [{at: 1s, do: scale, workload: wbe, replicas: 1}]",
       "4: there is no workload `wbe` | Did you mean `web`?"},
      {"events: [{at: 1s, do: scale, workload: web, replicas: 1, for: 1m}]",
       "4: unknown key `for` in `scale`"},
      {"events: [{at: 1s, do: hung, component: mcm}]", "Did you mean `hang`?"},
      {"events: [{at: 1s}]", "4: an event has no `do`"},
      {"events: [{at: 1s, do: update, workload: web}]", "4: an `update` changes nothing"},
      {"events: [{at: 1s, do: update, workload: web, hpa: {minReplicas: 10}}]",
       "s.yaml:4: `maxReplicas` is 9, below `minReplicas`, 10"},
      {"events: [{at: 1s, do: api-fault, client: mcm, mode: lost-reply, verb: read}]",
       "4: `lost-reply` applies only to writes"},
      {"cases: [{expect: {final: {nodeGroups.a.targt: 1}}}]",
       "4: there is no series `nodeGroups.a.targt` | Did you mean `nodeGroups.a.target`?"},
      {"cases: [{expect: {metrics: {pendingP9: 1}}}]", "Did you mean `pendingP99`?"},
      {"observed: {series: {workloads.api.replicas: [[0s, 1]]}}",
       "4: there is no series `workloads.api.replicas`"},
  };
  for (const auto& [added, message] : rows) CHECK(refusal(kCluster + added) == Contains(message));
  CHECK(refusal("nodeGroups:\n  - name: a\n    min: 3\n    max: 2") ==
        Contains("3: node group `a` has `min` 3, above its `max` 2"));
  CHECK(refusal("") == Contains("the scenario is empty"));
  CHECK(refusal("apiVersion: v1\nkind: Pod") == Contains("Pass it with -f."));
}

TEST_CASE("nothing passes by testing nothing") {
  CHECK(refusal("nodeGroups: [{name: a, max: 1}]") == Contains("--set nodeGroups.a.node.cpu="));
  CHECK(refusal("nodeGroups: [{name: a, max: 0}]") == "accepted");
  CHECK(refusal("autoscaler: {flags: {scan-interval: 5s}}") == Contains("no node group"));
}

TEST_CASE("each limit refuses by name") {
  const std::vector<std::pair<std::vector<std::string>, const char*>> rows = {
      {{"duration=367d"}, "within the limit of 366d"},
      {{"duration=99999999999999h"}, "limit of 3650d"},
      {{"nodeGroups.a.copies=2000000000"}, "nodeGroups with their copies: 2000000000 is above the limit"},
      {{"nodeGroups.a.size=60000", "nodeGroups.a.copies=2"}, "nodes in all groups: 120000"},
      {{"nodeGroups.a.node.pods=1M"}, "pods on one node"},
      {{"nodeGroups.a.node.memory=9999Ei"}, "limit of 4Pi"},
      {{"workloads.web.replicas=1500000", "workloads.web.copies=2"}, "pods in all workloads: 3000000"},
      {{"workloads.web.requests={a/1: 1, a/2: 1, a/3: 1, a/4: 1, a/5: 1, a/6: 1}"},
       "kinds of requested resource"},
      {{"events=[{at: 0s, do: hang, component: mcm, every: 0s}]"}, "not long enough"},
      {{"duration=1d", "events=[{at: 0s, do: hang, component: mcm, every: 1ms}]"},
       "events, with their repeats"},
      {{"autoscaler.flags.scan-interval=0s"}, "not long enough"},
      {{"duration=300d", "autoscaler.flags.scan-interval=100ms"}, "autoscaler loops"},
      {{"duration=300d", "workloads.web.copies=300"}, "HPA syncs"},
  };
  for (const auto& [sets, message] : rows) CHECK(refusal(kCluster, sets) == Contains(message));
}

}  // namespace
}  // namespace scalerace::testing
