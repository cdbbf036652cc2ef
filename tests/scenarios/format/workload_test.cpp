#include <doctest/doctest.h>

#include "models/all/models.h"
#include "tests/scenarios/format/loading.h"

namespace scalerace::testing {
namespace {

using doctest::Contains;

Scenario with_workload(const std::string& fields) { return load("workloads: [{name: w, " + fields + "}]"); }

doctest::String hpa_refusal(const std::string& fields) {
  return refusal("workloads: [{name: w, hpa: {maxReplicas: 5, " + fields + "}}]");
}

TEST_CASE("an HPA is defaulted as the API server does") {
  const HpaSpec plain = *with_workload("hpa: {maxReplicas: 5, metrics: []}").workloads[0].hpa;
  CHECK(plain.metrics.at(0).utilization == 80);
  CHECK_FALSE(plain.behavior);
  const HpaSpec tuned = *with_workload(
                             "hpa: {maxReplicas: 5, behavior: {scaleUp: {policies: [{type: Pods, value: 1, "
                             "periodSeconds: 60}]}}}")
                             .workloads[0]
                             .hpa;
  CHECK(tuned.behavior->scale_up.policies.size() == 1);
  CHECK(tuned.behavior->scale_up.stabilization_window_seconds == 0);
  CHECK(tuned.behavior->scale_down.policies.at(0).value == 100);
  CHECK_FALSE(tuned.behavior->scale_down.stabilization_window_seconds);
}

TEST_CASE("an HPA is refused as the API server does") {
  const std::vector<std::pair<const char*, const char*>> rows = {
      {"minReplicas: 0", "`minReplicas` is 0, and the HPA has no External or Object metric"},
      {"minReplicas: 6", "`maxReplicas` is 5, below `minReplicas`, 6"},
      {"behavior: {scaleDown: {stabilizationWindowSeconds: 3601}}", "above the limit of 3600"},
      {"behavior: {scaleDown: {policies: [{type: Pods, value: 0, periodSeconds: 1}]}}", "`value` is `0`"},
      {"behavior: {scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 1801}]}}",
       "above the limit of 1800"},
      {"behavior: {scaleDown: {policies: []}}", "at least one policy"},
      {"metrics: [{type: Resource}]", "lacks `resource`"},
      {"metrics: [{type: Resource, resource: {name: cpu, target: {type: Value, value: 1}}}]",
       "no amount that it can use"},
      {"metrics: [{type: External, external: {metric: {name: q}, target: {type: Value, value: 1, "
       "averageValue: 1}}}]",
       "two amounts"},
      {"metrics: [{type: Pods, pods: {metric: {name: q}, target: {type: AverageValue, averageValue: 0}}}]",
       "not positive"},
  };
  for (const auto& [fields, message] : rows) CHECK(hpa_refusal(fields) == Contains(message));
}

TEST_CASE("a metric that is not modelled is reported") {
  const Scenario scenario = with_workload("hpa: {maxReplicas: 5, metrics: [{type: ContainerResource}]}");
  CHECK(scenario.workloads[0].hpa->metrics.empty());
  CHECK(ignored_names(scenario) == std::vector<std::string>{"workloads.w.hpa.metrics.ContainerResource"});
}

TEST_CASE("a rule about single nodes or single pods is reported once for all copies") {
  const Scenario scenario =
      with_workload(R"(copies: 2, labels: {app: w}, nodeSelector: {kubernetes.io/hostname: n1, pool: a},
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
        {topologyKey: failure-domain.beta.kubernetes.io/zone, labelSelector: {matchLabels: {app: db}}},
        {topologyKey: kubernetes.io/hostname, labelSelector: {}, matchLabelKeys: [apps.kubernetes.io/pod-index]}]}},
    topologySpreadConstraints: [{topologyKey: rack, maxSkew: 2, nodeAffinityPolicy: Ignore}])");
  const WorkloadSpec& spec = scenario.workloads[1];
  CHECK(spec.node_selector == Labels{{"pool", "a"}});
  REQUIRE(spec.affinity.anti.required.size() == 1);
  CHECK(spec.affinity.anti.required[0].by_zone());
  REQUIRE(spec.spread.size() == 1);
  CHECK(spec.spread[0].max_skew == 2);
  CHECK(ignored_names(scenario) ==
        std::vector<std::string>{"workloads.w.nodeSelector.hostname (hard)",
                                 "workloads.w.affinity.podAntiAffinity.required.labelSelector (hard)"});
}

const action::WorkloadState& state_after(const Event& event) {
  return *std::get<action::Update>(event.action).after;
}

TEST_CASE("updates apply in order of time, whatever the file's order") {
  const Scenario scenario = load(kCluster + R"(events:
  - {at: 2m, do: update, workload: web, hpa: {maxReplicas: 20}, annotations: {a: null}, pdb: null}
  - {at: 1m, do: update, workload: web, hpa: {minReplicas: 4}, annotations: {a: x, b: y}, pdb: {maxUnavailable: 2}})");
  CHECK(state_after(scenario.events[1]).hpa->max_replicas == 9);
  CHECK_FALSE(state_after(scenario.events[1]).pdb->min_available);
  CHECK(state_after(scenario.events[0]).hpa->min_replicas == 4);
  CHECK(state_after(scenario.events[0]).annotations == Labels{{"b", "y"}});
  CHECK_FALSE(state_after(scenario.events[0]).pdb);
}

TEST_CASE("a repeating update keeps what other updates changed meanwhile") {
  const Scenario scenario = load(kCluster + R"(duration: 25m
events:
  - {at: 1m, every: 10m, do: update, workload: web, hpa: {minReplicas: 2}}
  - {at: 15m, do: update, workload: web, hpa: {minReplicas: 5, maxReplicas: 30}})");
  REQUIRE(scenario.events.size() == 4);
  CHECK_FALSE(scenario.events[0].every);
  CHECK(state_after(scenario.events[2]).hpa->max_replicas == 9);
  CHECK(scenario.events[3].at == 21min);
  CHECK(state_after(scenario.events[3]).hpa->min_replicas == 2);
  CHECK(state_after(scenario.events[3]).hpa->max_replicas == 30);
}

TEST_CASE("without a version, the HPAs' fields select a release that has them") {
  const std::string to_zero =
      "minReplicas: 0, metrics: [{type: External, external: {metric: {name: q}, target: {type: Value, value: "
      "1}}}]";
  const std::string tolerant = "behavior: {scaleUp: {tolerance: 50m}}";
  const auto file = [](const std::string& fields) {
    return "workloads: [{name: w, hpa: {maxReplicas: 5, " + fields + "}}]\n";
  };
  const auto version = [](const std::string& text) { return releases_in(load(text)).at(0).version; };
  CHECK(version(file("")) == "1.34.3");
  CHECK(version(file(tolerant)) == "1.35.0");
  CHECK(version(file(to_zero + ", " + tolerant)) == "1.37.0");
  CHECK(version(file("") + "events: [{at: 1m, do: update, workload: w, hpa: {" + to_zero + "}}]") ==
        "1.37.0");
  CHECK(version(file(tolerant) + "hpa: {version: 1.34}") == "1.34.3");
  CHECK(refusal(file(to_zero) + "hpa: {version: 1.36}") ==
        doctest::Contains("Kubernetes 1.36.0 refuses `minReplicas: 0`, which the HPA of `w` has"));
}

}  // namespace
}  // namespace scalerace::testing
