// What a run makes of workloads and their HPAs, after `show` has written them out and `run` has read them
// again.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "scenarios/format/writer.h"
#include "tests/import/manifests/loading.h"
#include "tests/support/simulated.h"

namespace scalerace::testing {
namespace {

using Counts = std::vector<int64_t>;

const std::string kApp = "{name: app, resources: {requests: {cpu: 200m}}}";
const std::string kProxy = "{name: proxy, resources: {requests: {cpu: 100m}}}";
const std::string kMigration = "initContainers: [{name: migrate, resources: {requests: {cpu: 1}}}]";
const std::string kHalfCpu =
    "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}";

std::string web_with(const std::string& pod, const std::string& spec = "replicas: 4",
                     const std::string& kind = "Deployment") {
  return "---\n{kind: " + kind +
         ", metadata: {name: web}, spec: {template: {metadata: {labels: {app: web}}, spec: {" + pod + "}}, " +
         spec + "}}\n";
}

std::string scaled_by(const std::string& metrics, const std::string& measured = "",
                      const std::string& more = "") {
  return "---\n{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {kind: "
         "Deployment, name: web}, "
         "maxReplicas: 30, metrics: [" +
         metrics + "], " + more + "}" +
         (measured.empty() ? "" : ", status: {currentReplicas: 4, currentMetrics: [" + measured + "]}") +
         "}\n";
}

Simulated shown_and_run(const std::string& manifests, Texts sets = {}) {
  sets.emplace_back("duration=20m");
  return Simulated(to_inline_yaml(to_value(load_texts({manifests}, sets))));
}

Counts replicas_under(const std::string& manifests, const std::string& load = "{}") {
  return shown_and_run(manifests, {"workloads.web.load=" + load}).values("workloads.web.replicas");
}

std::string half_cpu_of(const std::string& container) {
  return "{type: ContainerResource, containerResource: {name: cpu, container: " + container +
         ", target: {type: Utilization, averageUtilization: 50}}}";
}

std::string pool_of(int nodes) {
  return fmt::format(
      "nodeGroups=[{{name: g, min: {0}, max: {0}, size: {0}, node: {{cpu: 4, memory: 16Gi}}}}]", nodes);
}

}  // namespace

TEST_CASE("the HPA divides by the requests of containers and sidecars, and the scheduler by the pod's") {
  const std::string app = "containers: [" + kApp + "], ";
  const std::string web = web_with(app + kMigration);
  for (const std::string current : {"averageValue: 100m", "averageUtilization: 50"})
    CHECK(replicas_under(web + scaled_by(kHalfCpu, "{type: Resource, resource: {name: cpu, current: {" +
                                                       current + "}}}")) == Counts{4});
  CHECK(replicas_under(web + scaled_by(kHalfCpu), "{cpu: 800m}") == Counts{4, 8});
  CHECK(replicas_under(web_with(app + "overhead: {cpu: 1}") + scaled_by(kHalfCpu), "{cpu: 800m}") ==
        Counts{4, 8});
  const std::string sidecar =
      "initContainers: [{name: mesh, restartPolicy: Always, resources: {limits: {cpu: 200m}}}, {resources: "
      "{requests: {cpu: 1}}}]";
  CHECK(replicas_under(web_with(app + sidecar) + scaled_by(kHalfCpu), "{cpu: 800m}") == Counts{4});
  CHECK(amounts_of(load_texts({web}).workloads[0].requests) == "cpu=1");
}

TEST_CASE("an init container's request is no capacity") {
  const std::string web = web_with("containers: [" + kApp + "], " + kMigration);
  CHECK(shown_and_run(web, {"workloads.web.load.cpu=900m"}).metric(Metric::kOverloadSeconds) == 1200);
  CHECK(shown_and_run(web, {"workloads.web.load.cpu=800m"}).metric(Metric::kOverloadSeconds) == 0);
}

TEST_CASE("a request that overrides the manifests' holds for the HPA too, also in copies") {
  const std::string web =
      web_with("containers: [" + kApp + ", " + kProxy + "], " + kMigration) + scaled_by(kHalfCpu);
  const Scenario scenario = load_texts({web}, {"workloads.web.requests.cpu=600m", "workloads.web.copies=2"});
  CHECK(amounts_of(workload_named(scenario, "web-2").containers.at("app").requests) == "cpu=400m");
  CHECK(amounts_of(workload_named(scenario, "web-2").containers.at("proxy").requests) == "cpu=200m");
  CHECK(mentions(error_of_texts({web}, {"workloads.web.containers.app.requests.cpu=2"}),
                 "request more cpu than their pod's 1"));
}

TEST_CASE("a container without a request stops the HPA, unless the pod has its own") {
  const std::string containers = "containers: [" + kApp + ", {name: proxy}]";
  const std::string lacking = web_with(containers) + scaled_by(kHalfCpu);
  CHECK(replicas_under(lacking, "{cpu: 800m}") == Counts{4});
  CHECK(mentions(load_texts({lacking}).warnings, "cannot compute a utilisation"));
  const std::string pod_level =
      web_with(containers + ", resources: {requests: {cpu: 250m}}") + scaled_by(kHalfCpu);
  CHECK(replicas_under(pod_level, "{cpu: 1}") == Counts{4, 8});
  CHECK(load_texts({pod_level}).warnings.empty());
}

TEST_CASE("a ContainerResource metric measures its own container") {
  const std::string web = web_with("containers: [" + kApp + ", " + kProxy + "]");
  const auto measured = [](const std::string& container, const std::string& average) {
    return "{type: ContainerResource, containerResource: {name: cpu, container: " + container +
           ", current: {averageValue: " + average + "}}}";
  };
  const std::string both = half_cpu_of("app") + ", " + half_cpu_of("proxy");
  const std::string live = web + scaled_by(both, measured("app", "100m") + ", " + measured("proxy", "75m"));
  CHECK(replicas_under(live) == Counts{4, 6});
  CHECK(replicas_under(live, "{cpu: 1200m}") == Counts{4, 8});
  CHECK(replicas_under(web + scaled_by(half_cpu_of("proxy")), "{containers: {proxy: {cpu: 400m}}}") ==
        Counts{4, 8});
  CHECK(replicas_under(web + scaled_by(half_cpu_of("gone")), "{cpu: 9}") == Counts{4});
  CHECK(shown_and_run(web, {"workloads.web.load.containers={proxy: {cpu: 500m}}"})
            .metric(Metric::kOverloadSeconds) == 1200);
  CHECK(mentions(error_of_texts({web}, {"workloads.web.load.containers={proxi: {cpu: 1}}"}),
                 "Did you mean `proxy`?"));
}

TEST_CASE("metrics of one name stay apart by selector, described object and type") {
  struct Subject {
    const char* type;
    const char* key;
    const char* selector;
    const char* object;
  };
  const auto entry = [](const Subject& of, const char* field, int average) {
    return fmt::format(
        "{{type: {}, {}: {{metric: {{name: queue, selector: {{{}}}}}, {}: {{type: AverageValue, "
        "averageValue: {}}}, {}}}}}",
        of.type, of.key, of.selector, field, average, of.object);
  };
  const auto manifests = [&](const Subject& fast, const Subject& bulk) {
    return web_with("containers: [" + kApp + "]") +
           scaled_by(entry(fast, "target", 10) + ", " + entry(bulk, "target", 1000),
                     entry(fast, "current", 15) + ", " + entry(bulk, "current", 1000));
  };
  const Subject fast{"External", "external", "matchLabels: {q: fast}", ""};
  const Subject bulk{"External", "external", "matchLabels: {q: bulk}", ""};
  CHECK(replicas_under(manifests(fast, bulk)) == Counts{4, 6});
  CHECK(replicas_under(manifests({"External", "external", "", ""}, bulk)) == Counts{4, 6});
  CHECK(replicas_under(
            manifests({"Pods", "pods", "matchExpressions: [{key: q, operator: In, values: [a]}]", ""},
                      {"Pods", "pods", "matchExpressions: [{key: q, operator: NotIn, values: [a]}]", ""})) ==
        Counts{4, 6});
  CHECK(replicas_under(manifests({"Object", "object", "", "describedObject: {kind: Service, name: a}"},
                                 {"Object", "object", "", "describedObject: {kind: Service, name: b}"})) ==
        Counts{4, 6});
  CHECK(replicas_under(manifests({"Pods", "pods", "", ""}, {"External", "external", "", ""})) ==
        Counts{4, 6});
  CHECK(shown_and_run(manifests(fast, bulk), {"workloads.web.load.external.queue/q:fast=80"})
            .last("workloads.web.replicas") == 8);
  CHECK(mentions(error_of_texts({manifests(fast, bulk)}, {"workloads.web.load.external.queue=80"}),
                 "the load `queue` is ambiguous"));
}

TEST_CASE("without replicas a workload starts where its HPA has put it") {
  const std::string web = web_with("containers: [" + kApp + "]", "");
  const auto start = [](const std::string& manifests, const Texts& sets = {}) {
    return load_texts({manifests}, sets).workloads[0].replicas;
  };
  CHECK(start(web) == 1);
  CHECK(start(web + scaled_by(kHalfCpu, "", "minReplicas: 3")) == 1);
  CHECK(start(web + scaled_by(kHalfCpu, "{}", "minReplicas: 3")) == 4);
}

TEST_CASE("an HPA leaves 0 replicas only if its status says that it went there itself") {
  const auto replicas = [](const std::string& condition) {
    std::string hpa = scaled_by(
        "{type: External, external: {metric: {name: q}, target: {type: AverageValue, averageValue: 10}}}", "",
        "minReplicas: 0");
    hpa.insert(hpa.rfind('}'), ", status: {conditions: [{type: ScaledToZero, status: '" + condition + "'}]}");
    return shown_and_run(web_with("containers: [" + kApp + "]", "replicas: 0") + hpa,
                         {"workloads.web.load.external.q=30"})
        .values("workloads.web.replicas");
  };
  CHECK(replicas("True") == Counts{0, 3});
  CHECK(replicas("False") == Counts{0});
}

TEST_CASE("a second HPA of one target stops the run") {
  std::string second = scaled_by(kHalfCpu);
  second.replace(second.find("web"), 3, "web2");
  CHECK(mentions(error_of_texts({web_with("containers: [" + kApp + "]") + scaled_by(kHalfCpu) + second}),
                 "`web` has another HPA"));
}

TEST_CASE("on the host's network a container port is a host port") {
  const auto ready = [](const std::string& pod) {
    return shown_and_run(web_with(pod), {pool_of(2)}).last("workloads.web.readyPods");
  };
  const std::string listening = "containers: [{ports: [{containerPort: 80}]}]";
  CHECK(ready(listening + ", hostNetwork: true") == 2);
  CHECK(ready("containers: [{}], hostNetwork: true, initContainers: [{restartPolicy: Always, ports: "
              "[{containerPort: 80}]}]") == 2);
  CHECK(ready(listening) == 4);
  CHECK(ready("containers: [{}], hostNetwork: true") == 4);
  const auto beside = [&](const std::string& protocol) {
    return load_texts({web_with(listening + ", hostNetwork: true"),
                       "{kind: DaemonSet, metadata: {name: d}, spec: {template: {spec: {containers: [{ports: "
                       "[{hostPort: 80, protocol: " +
                           protocol + "}]}]}}}}"});
  };
  CHECK(beside("TCP").ignored.empty());
  CHECK(beside("UDP").ignored.empty());
}

TEST_CASE("a LimitRange gives the containers of its namespace what they lack") {
  const auto pod_under = [](const std::string& resources, const std::string& defaults,
                            const std::string& name_space = "default") {
    const WorkloadSpec web = load_texts({web_with("containers: [{resources: {" + resources + "}}]"),
                                         "{kind: LimitRange, metadata: {name: r, namespace: " + name_space +
                                             "}, spec: {limits: [{type: Container, " + defaults + "}]}}"})
                                 .workloads[0];
    return amounts_of(web.requests) + " up to " + amounts_of(web.limits);
  };
  CHECK(pod_under("", "defaultRequest: {cpu: 1}, default: {cpu: 3}") == "cpu=1 up to cpu=3");
  CHECK(pod_under("limits: {cpu: 2}", "defaultRequest: {cpu: 1}, default: {cpu: 3}") == "cpu=2 up to cpu=2");
  CHECK(pod_under("requests: {cpu: 2}", "max: {cpu: 4, memory: 1Gi}") ==
        "cpu=2 memory=1Gi up to cpu=4 memory=1Gi");
  CHECK(pod_under("", "default: {cpu: 3}", "other") == " up to ");
}

TEST_CASE("a Parallel StatefulSet adds and removes its pods at once") {
  const auto run = [](const std::string& policy) {
    return shown_and_run(
        web_with("containers: [" + kApp + "]", "podManagementPolicy: " + policy, "StatefulSet"),
        {"workloads.web.startTime=1m", "workloads.web.stopTime=20s",
         "events=[{at: 1m, do: scale, workload: web, replicas: 5}, {at: 10m, do: scale, workload: web, "
         "replicas: 1}]"});
  };
  CHECK(run("Parallel").at("workloads.web.readyPods", 130s) == 5);
  CHECK(run("Parallel").at("workloads.web.readyPods", 610s) == 1);
  CHECK(run("OrderedReady").at("workloads.web.readyPods", 130s) == 2);
  CHECK(run("OrderedReady").at("workloads.web.readyPods", 610s) == 4);
}

TEST_CASE("pods whose class never preempts wait") {
  const auto ready = [](const std::string& policy) {
    return shown_and_run(deployment("low", 1, "3") + deployment("high", 0, "3", "priorityClassName: c") +
                             "---\n{kind: PriorityClass, metadata: {name: c}, value: 9, preemptionPolicy: " +
                             policy + "}",
                         {pool_of(1), "events=[{at: 1m, do: scale, workload: high, replicas: 1}]"})
        .last("workloads.high.readyPods");
  };
  CHECK(ready("Never") == 0);
  CHECK(ready("PreemptLowerPriority") == 1);
}

TEST_CASE("AlwaysAllow lets a drain evict a pod that is not Ready") {
  const auto evictions = [](const std::string& policy) {
    return shown_and_run(deployment("web", 0, "1") +
                             "---\n{kind: PodDisruptionBudget, metadata: {name: p}, spec: {minAvailable: 1, "
                             "selector: {}, unhealthyPodEvictionPolicy: " +
                             policy + "}}",
                         {pool_of(1), "workloads.web.readyTime=1h",
                          "events=[{at: 1s, do: scale, workload: web, replicas: 1}, {at: 1m, do: rollout, "
                          "nodeGroup: g}]"})
        .metric(Metric::kEvictions);
  };
  CHECK(evictions("AlwaysAllow") == 1);
  CHECK(evictions("IfHealthyBudget") == 0);
}

}  // namespace scalerace::testing
