// Each incident must get its own cause, and a lift that a plain run confirms.
#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include "tests/analysis/explain/asking.h"

namespace scalerace::explain {
namespace {

Asked written(const std::string& text, const std::vector<Override>& sets = {}) {
  return Asked(ScenarioSource::from_text(text), sets);
}

Asked test_case(const std::string& name, const std::vector<Override>& sets = {}) {
  return Asked::about("tests/cases/" + name + "/scenario.yaml", sets);
}

int64_t value_of(const Asked& asked, const std::string& name, Time at) {
  for (const NamedSeries& series : asked.series()) {
    if (series.name == name) return value_at(series.steps, at);
  }
  FAIL("there is no series ", name);
  return 0;
}

Answer answer_with_cause(const Asked& asked, const Question& question, const std::string& rule) {
  std::string others;
  for (const Answer& answer : asked.ask(question).answers) {
    if (cause_of(answer) == rule) return answer;
    others += "\n" + cause_of(answer) + ": " + answer.summary;
  }
  FAIL("no answer has the cause ", rule, others);
  return {};
}

// A series, and its value at a time without the lift and with it.
struct Change {
  std::string series;
  Time at{};
  int64_t without = 0;
  int64_t with = 0;
};

Answer check_lift(const Asked& asked, const Question& question, const std::string& rule,
                  const std::string& lift, const Change& change) {
  CAPTURE(rule);
  Answer answer = answer_with_cause(asked, question, rule);
  REQUIRE(answer.lift);
  CHECK(words_of(answer.lift->set) == lift);
  CHECK(answer.lift->trial.value().helps);
  CHECK(value_of(asked, change.series, change.at) == change.without);
  CHECK(value_of(asked.with(answer.lift->set), change.series, change.at) == change.with);
  return answer;
}

bool has_rule(const Answer& answer, const std::string& rule) {
  return std::ranges::count(answer.reasons, rule, &Reason::rule) > 0;
}

TEST_CASE("an ASG's own minimum keeps a node that the autoscaler finds unneeded") {
  const Asked asked = written(R"(
duration: 40m
nodeGroups: [{name: pool, provider: aws-asg, min: 1, max: 6, size: 4, asg: {min: 3}, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: web, replicas: 1, requests: {cpu: 3}}])");
  for (const char* at : {"15m", "40m"}) {
    check_lift(asked, {.at = at, .node = "pool"}, "asg-minimum", "nodeGroups.pool.asg.min=1",
               {"nodeGroups.pool.target", 40min, 3, 1});
  }
  // While the group is above it, the timer is the cause.
  CHECK(!has_rule(answer_with_cause(asked, {.at = "5m", .node = "pool"}, "unneeded"), "asg-minimum"));
}

TEST_CASE("an ASG's own minimum keeps placeholders, and so stops every loop") {
  const std::vector<Override> sets{{"nodeGroups.gpu.min", "0"}, {"nodeGroups.gpu.asg.min", "4"}};
  check_lift(Asked::about("placeholders-at-minimum", sets), {.pod = "web"}, "asg-minimum",
             "nodeGroups.gpu.asg.min=0", {"workloads.web.pendingPods", 30min, 1, 0});
  check_lift(Asked::about("placeholders-at-minimum"), {.pod = "web"}, "at-minimum", "nodeGroups.gpu.min=1",
             {"workloads.web.pendingPods", 30min, 1, 0});
}

constexpr const char* kTwoSilentNodes = R"(
duration: 30m
nodeGroups: [{name: pool, min: 5, max: 5, bootTime: 4m, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: web, replicas: 5, requests: {cpu: 3}}]
events: [{at: 1m, do: partition, nodeGroup: pool, count: 2}])";

TEST_CASE("MCM replaces one unhealthy machine at a time") {
  const Asked asked = written(kTwoSilentNodes);
  for (const Question& question :
       {Question{.at = "14m", .node = "pool"}, Question{.at = "14m", .pod = "web"}}) {
    check_lift(asked, question, "one-replacement-at-a-time", "mcm.version=0.43.0",
               {"nodeGroups.pool.readyNodes", 18min, 4, 5});
  }
  check_lift(asked, {.at = "8m", .pod = "web"}, "health-timeout",
             "nodeGroups.pool.flags.machine-health-timeout=10s", {"nodeGroups.pool.readyNodes", 15min, 3, 5});
}

TEST_CASE("what holds up the one replacement is named with it") {
  const Asked asked = written(
      kTwoSilentNodes, {{"events.1", "{at: 0s, do: cloud-fault, nodeGroup: pool, mode: out-of-capacity}"}});
  const Answer answer = answer_with_cause(asked, {.at = "25m", .node = "pool"}, "one-replacement-at-a-time");
  CHECK(answer.summary.ends_with("one at a time, and the cloud has no capacity for pool"));
}

TEST_CASE("a spread constraint keeps a node") {
  const Answer answer =
      check_lift(test_case("spread-during-removal", {{"autoscaler.version", "1.33.5"}}), {.node = "pool"},
                 "topology-spread", "workloads.front.topologySpreadConstraints=[]",
                 {"nodeGroups.pool.target", 2h, 3, 1});
  CHECK(answer.reasons.back().message.ends_with("counts the node that it removes as an empty domain"));
}

constexpr const char* kTwoZones = R"(
duration: 20m
nodeGroups:
  - {name: a, provider: aws-asg, zone: a, min: 1, max: 5, node: {cpu: 4, memory: 16Gi}}
  - {name: b, provider: aws-asg, zone: b, min: 1, max: 1, node: {cpu: 1, memory: 16Gi}}
workloads:
  - name: web
    replicas: [[0s, 2], [1m, 4]]
    requests: {cpu: 1}
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}])";

TEST_CASE("a spread constraint keeps a pod pending, and the summary says why its zone does not grow") {
  const Answer answer =
      check_lift(written(kTwoZones), {.pod = "web"}, "topology-spread",
                 "workloads.web.topologySpreadConstraints=[]", {"workloads.web.pendingPods", 20min, 1, 0});
  CHECK(answer.summary ==
        "web has 1 pending pod: the spread constraint of web rules out 1 node with room, and b is at its "
        "maximum");
  CHECK(answer.reasons.at(answer.cause.value()).message.ends_with("the emptiest zone is b, with 1 such pod"));
  // Without room on any node, it rules out new ones.
  check_lift(written(kTwoZones, {{"nodeGroups.a.node.cpu", "2"}}), {.pod = "web"}, "topology-spread",
             "workloads.web.topologySpreadConstraints=[]", {"workloads.web.pendingPods", 20min, 1, 0});
}

TEST_CASE("a rule across workloads, a port or a volume that keeps a pod pending is named") {
  const auto asked = [](const std::string& first, const std::string& second) {
    return written(R"(
duration: 20m
nodeGroups:
  - {name: a, zone: a, min: 1, max: 1, node: {cpu: 4, memory: 16Gi}}
  - {name: b, zone: b, max: 0, node: {cpu: 4, memory: 16Gi}}
workloads:
  - {name: db, labels: {app: db}, requests: {cpu: 2}, )" +
                   first + R"(}
  - {name: web, labels: {app: web}, requests: {cpu: 1}, )" +
                   second + "}");
  };
  const auto term = [](const std::string& kind, const std::string& app) {
    return "affinity: {" + kind +
           ": {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, "
           "labelSelector: {matchLabels: {app: " +
           app + "}}}]}}";
  };
  const auto message = [](const Asked& scenario, const std::string& rule, const std::string& lift) {
    const Answer answer =
        check_lift(scenario, {.pod = "web"}, rule, lift, {"workloads.web.pendingPods", 20min, 1, 0});
    return answer.reasons.at(answer.cause.value()).message;
  };
  CHECK(message(asked("", term("podAntiAffinity", "db")), "anti-affinity",
                "workloads.web.affinity.podAntiAffinity={}") ==
        "the anti-affinity of web rules out 1 node with room: pods of db are there");
  CHECK(message(asked(term("podAntiAffinity", "web"), ""), "anti-affinity",
                "workloads.db.affinity.podAntiAffinity={}")
            .starts_with("the anti-affinity of db rules out 1 node"));
  CHECK(message(asked("", term("podAffinity", "cache")), "pod-affinity",
                "workloads.web.affinity.podAffinity={}")
            .ends_with("no pod that it needs runs"));
  CHECK(message(asked("hostPorts: [{port: 80}]", "hostPorts: [{port: 80}]"), "host-port",
                "workloads.web.hostPorts=[]")
            .ends_with("pods of db are there"));
  CHECK(message(asked("", "volumeClaims: [{name: data, zone: b}]"), "volume-zone",
                "workloads.web.volumeClaims=[]")
            .ends_with("data is in b"));
}

TEST_CASE("a pod whose volume is in a zone that is down gets the outage as its cause") {
  const Asked asked = written(R"(
duration: 20m
nodeGroups: [{name: apps, provider: aws-asg, zones: [a, b], max: 4, size: 2, node: {cpu: 4, memory: 8Gi}}]
workloads: [{name: db, kind: StatefulSet, requests: {cpu: 2}, volumeClaimTemplates: [{name: data, zones: [b]}]}]
events: [{at: 1m, do: zone-outage, zone: b, for: 15m}])");
  check_lift(asked, {.at = "8m", .pod = "db"}, "zone-outage", "events.0=null",
             {"workloads.db.pendingPods", 8min, 1, 0});
}

TEST_CASE("a scale-up too many gets what misled the autoscaler") {
  check_lift(test_case("starting-nodes-skew-spread"), {.at = "4m25s", .node = "pool"}, "topology-spread",
             "autoscaler.version=1.27.0", {"nodeGroups.pool.target", 10min, 42, 6});
  check_lift(Asked::about("startup-taint"), {.at = "3m", .node = "workers"}, "startup-taint",
             "autoscaler.flags.startup-taint=[node.cilium.io/agent-not-ready]",
             {"nodeGroups.workers.target", 8min, 3, 2});
  answer_with_cause(Asked::about("overprovisioning"), {}, "terminating-nodes");
}

constexpr const char* kNoSurge = "events.0.maxSurge=0 events.0.maxUnavailable=1";

TEST_CASE("surge pods are named during the rollout, and for as long as their count holds") {
  for (const char* at : {"2m", "6m", "10m"}) {
    check_lift(Asked::about("surge-ratchet"), {.at = at}, "surge-pods", kNoSurge,
               {"workloads.web.replicas", 10min, 25, 20});
  }
  CHECK(!has_rule(Asked::about("surge-ratchet", {{"hpa.version", "1.16.0"}}).ask({.at = "2m"}).answers.at(0),
                  "surge-pods"));
}

TEST_CASE("surge pods in the average raise the count, or hide a rise in load") {
  const char* text = R"(
duration: 5m
workloads:
  - {name: web, replicas: 20, requests: {cpu: 500m}, minReadySeconds: 60, hpa: {minReplicas: 20, maxReplicas: 100}, load: {cpu: 8}}
events: [{at: 1m, do: rollout, workload: web, maxSurge: 50%, maxUnavailable: 0}])";
  check_lift(written(text, {{"workloads.web.load.cpu", "{perPod: 350m}"}, {"hpa.version", "1.17.0"}}),
             {.at = "80s"}, "surge-pods", kNoSurge, {"workloads.web.replicas", 80s, 27, 20});
  check_lift(written(text, {{"workloads.web.load.cpu", "[[0s, 8], [80s, 12]]"}}), {.at = "100s"},
             "surge-pods", kNoSurge, {"workloads.web.replicas", 100s, 20, 30});
  // Pods that share a steady load ask for the same count, however many they are.
  CHECK(!has_rule(written(text).ask({.at = "100s"}).answers.at(0), "surge-pods"));
}

constexpr const char* kBlockedRollout = R"(
duration: 2h
nodeGroups: [{name: pool, max: 14, maxUnavailable: 1, node: {cpu: 4, memory: 16Gi}}]
workloads:
  - {name: db, replicas: 8, requests: {cpu: 2, memory: 256Mi}, pdb: {maxUnavailable: 0}}
  - {name: web, requests: {cpu: 500m, memory: 6Gi}, hpa: {maxReplicas: 16}, load: {cpu: [[180s, 4157m], [4178s, 5943m]]}}
events: [{at: 3195s, do: rollout, nodeGroup: pool}])";

TEST_CASE("a rollout that a budget holds up is behind a node that never comes") {
  const Answer answer =
      check_lift(written(kBlockedRollout, {{"nodeGroups.pool.max", "8"}}), {.at = "1h39m", .pod = "web"},
                 "rolling-update", "events.0=null", {"workloads.web.pendingPods", 99min, 1, 0});
  CHECK(answer.summary.ends_with("the disruption budget of db blocks the drain"));
  // The scale-up of the first minute has nothing to do with it.
  for (const Reason& reason : answer.reasons) CHECK(!reason.message.starts_with("raised the target"));
}

TEST_CASE("the other public incidents get their causes") {
  check_lift(Asked::about("roll-guard"), {.pod = "web"}, "rolling-update", "events.2=null",
             {"workloads.web.pendingPods", 15min, 2, 0});
  check_lift(Asked::about("placeholder-deadlock"), {.pod = "api"}, "removal-failed",
             "autoscaler.version=1.28.6", {"workloads.api.pendingPods", 30min, 1, 0});
  check_lift(Asked::about("down-then-up"), {.pod = "web"}, "no-surplus", "mcm.version=0.61.3",
             {"workloads.web.pendingPods", 40min, 1, 0});
  check_lift(Asked::about("drains-starve-creations"), {.pod = "web"}, "workers-busy",
             "mcm.machineControllerFlags.concurrent-syncs=110", {"nodeGroups.new.readyNodes", 20min, 0, 60});
  check_lift(test_case("unlisted-machine-deployment"), {.pod = "api"}, "unlisted-node",
             "nodeGroups.retired.autoscaled=true", {"workloads.api.pendingPods", 10min, 1, 0});
  check_lift(test_case("pending-pods-hold-the-hpa"), {.pod = "site"}, "pods-without-metrics",
             "hpa.version=1.16.0", {"workloads.site.replicas", 20min, 6, 1});
  check_lift(Asked::about("one-worker"), {.at = "5m40s", .pod = "web-7"}, "sync-overdue",
             "hpa.version=1.26.0 hpa.flags.concurrent-horizontal-pod-autoscaler-syncs=100",
             {"workloads.web-7.replicas", 5min + 40s, 1, 3});
  CHECK(has_rule(answer_with_cause(Asked::about("spot-groups-loop"), {.pod = "web"}, "cloud-fault"),
                 "provision-timeout"));
  // The stranded node comes before the one that is simply needed.
  CHECK(cause_of(Asked::about("restart-strands-node").ask({}).answers.at(0)) == "left-cordoned");
}

TEST_CASE("a cordon is the cause only where the group cannot grow") {
  const char* text = R"(
duration: 10m
nodeGroups: [{name: pool, min: 2, max: 2, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: web, replicas: [[0s, 0], [1m, 2]], requests: {cpu: 3}}]
events: [{at: 10s, do: cordon, nodeGroup: pool}])";
  check_lift(written(text), {.at = "2m", .pod = "web"}, "cordon", "events.0=null",
             {"workloads.web.pendingPods", 10min, 1, 0});
  answer_with_cause(written(text, {{"nodeGroups.pool.max", "3"}}), {.at = "2m", .pod = "web"},
                    "nodes-on-their-way");
}

TEST_CASE("a lift takes in the causes that stand behind the first") {
  const Asked asked = Asked::about("docs/samples/stuck.yaml",
                                   {{"workloads.etcd.localStorage", "true"}, {"events.2", "null"}});
  const Answer answer =
      check_lift(asked, {.at = "5m", .node = "general"}, "local-storage",
                 "autoscaler.flags.skip-nodes-with-local-storage=false workloads.etcd.pdb.minAvailable=0",
                 {"nodeGroups.general.target", 40min, 3, 1});
  CHECK(answer.lift.value().rules == std::vector<std::string>{"local-storage", "disruption-budget"});
}

TEST_CASE("a change that does not help is not offered as a cure") {
  const Answer answer =
      answer_with_cause(Asked::about("roll-guard", {{"events", "[]"}}), {.node = "z1"}, "utilized");
  const Trial trial = answer.lift.value().trial.value();
  CHECK(!trial.helps);
  CHECK(trial.instead.ends_with("kept by a pod that fits nowhere else"));
}

TEST_CASE("a budget that was eased is no longer the cause, and an update takes the lift") {
  const Asked asked = Asked::about("docs/samples/stuck.yaml");
  answer_with_cause(asked, {.at = "13m", .node = "general"}, "awaiting-recheck");
  check_lift(Asked::about("docs/samples/stuck.yaml", {{"events.2.pdb.minAvailable", "4"}}),
             {.at = "30m", .node = "general"}, "disruption-budget", "events.2.pdb.minAvailable=0",
             {"nodeGroups.general.target", 40min, 3, 1});
}

TEST_CASE("a fault is not blamed for a wait that it has no part in") {
  const Asked asked = written(R"(
duration: 10m
nodeGroups: [{name: pool, min: 1, max: 3, bootTime: 3m, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: web, replicas: [[0s, 1], [30s, 2]], requests: {cpu: 3}}]
events:
  - {at: 90s, do: hang, component: autoscaler}
  - {at: 90s, do: hang, component: mcm}
  - {at: 90s, do: cloud-fault, nodeGroup: pool, mode: out-of-capacity})");
  CHECK(!answer_with_cause(asked, {.at = "2m", .pod = "web"}, "nodes-on-their-way").lift);
  answer_with_cause(asked.with({{"events.1.at", "0s"}}).with({{"events.2", "null"}}),
                    {.at = "2m", .pod = "web"}, "hang");
}

}  // namespace
}  // namespace scalerace::explain
