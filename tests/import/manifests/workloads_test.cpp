#include <doctest/doctest.h>
#include <fmt/format.h>

#include "import/load.h"
#include "scenarios/format/writer.h"
#include "tests/import/manifests/loading.h"
#include "tests/support/files.h"

namespace scalerace::testing {
namespace {

std::string bare_pod(const std::string& spec) {
  return "{kind: Pod, metadata: {name: p}, spec: {" + spec + "}}";
}

std::string owned_pod(std::string_view name, std::string_view kind, std::string_view owner,
                      std::string_view more = "") {
  return fmt::format(
      "---\n{{kind: Pod, metadata: {{name: {}, labels: {{pod-template-hash: h1}}, ownerReferences: [{{kind: "
      "{}, name: {}, "
      "controller: true}}]}}, spec: {{priority: 7, containers: [{{resources: {{requests: {{cpu: 2}}}}}}]}}, "
      "{}}}\n",
      name, kind, owner, more);
}

std::string hpa_of_web(const std::string& version, const std::string& spec,
                       const std::string& annotations = "", const std::string& status = "") {
  return "---\napiVersion: autoscaling/" + version +
         "\nkind: HorizontalPodAutoscaler\nmetadata: {name: web, annotations: {" + annotations +
         "}}\nspec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 9, " + spec +
         "}\nstatus: {" + status + "}\n";
}

std::string written_hpa(const std::string& hpa) {
  return to_inline_yaml(
      to_value(load_texts({deployment("web", 2, "1"), hpa}))["workloads"].items()[0]["hpa"]);
}

std::string budget(const std::string& name, const std::string& spec, const std::string& version = "v1") {
  return "---\n{apiVersion: policy/" + version + ", kind: PodDisruptionBudget, metadata: {name: " + name +
         "}, spec: {" + spec + "}}\n";
}

}  // namespace

TEST_CASE("a pod requests the most that it needs at any time") {
  const auto requests = [](const std::string& spec) {
    return amounts_of(load_texts({bare_pod(spec)}).workloads.at(0).requests);
  };
  const std::string app =
      "containers: [{resources: {requests: {cpu: 1}, limits: {cpu: 9, memory: 1Gi}}}, {resources: null}]";
  const std::string sidecar = "{restartPolicy: Always, resources: {requests: {cpu: 200m}}}";
  const std::string init = "{resources: {requests: {cpu: 3}}}";
  CHECK(requests(app) == "cpu=1 memory=1Gi");
  CHECK(requests(app + ", initContainers: [" + sidecar + "], overhead: {cpu: 10m}") ==
        "cpu=1210m memory=1Gi");
  CHECK(requests(app + ", initContainers: [" + sidecar + ", " + init + "]") == "cpu=3200m memory=1Gi");
  CHECK(requests(app + ", initContainers: [" + init + ", " + sidecar + "]") == "cpu=3 memory=1Gi");
  CHECK(requests(app + ", resources: {requests: {cpu: 5}}") == "cpu=5 memory=1Gi");
  CHECK(load_texts({bare_pod(app)}).workloads[0].limits.empty());
}

TEST_CASE("only a volume on the node's disk is local storage") {
  const auto is_local = [](const std::string& volume) {
    return load_texts({deployment("web", 1, "1", "volumes: [{name: v, " + volume + "}]")})
        .workloads[0]
        .local_storage;
  };
  CHECK(is_local("emptyDir: {}"));
  CHECK(is_local("emptyDir: null"));
  CHECK(is_local("hostPath: {path: /x}"));
  CHECK_FALSE(is_local("emptyDir: {medium: Memory}"));
  CHECK_FALSE(is_local("configMap: {name: c}"));
}

TEST_CASE("priority comes from the pod, its class, or the default class") {
  const Scenario scenario =
      load_texts({deployment("own", 1, "1", "priority: -3") +
                      deployment("named", 1, "1", "priorityClassName: high") + deployment("none", 1, "1") +
                      deployment("system", 1, "1", "priorityClassName: system-node-critical") +
                      deployment("lost", 1, "1", "priorityClassName: x"),
                  "{kind: PriorityClass, metadata: {name: high}, value: 100}\n---\n{kind: PriorityClass, "
                  "metadata: {name: usual}, value: 5, globalDefault: true}"});
  CHECK(workload_named(scenario, "own").priority == -3);
  CHECK(workload_named(scenario, "named").priority == 100);
  CHECK(workload_named(scenario, "none").priority == 5);
  CHECK(workload_named(scenario, "system").priority == 2000001000);
  CHECK(std::ranges::count(scenario.ignored, "PriorityClass/x", &Ignored::name) == 1);
}

TEST_CASE("a host port is read") {
  const Scenario scenario =
      load_texts({"{kind: Deployment, metadata: {name: d}, spec: {template: {spec: {containers: [{ports: "
                  "[{hostPort: 80}]}]}}}}"});
  CHECK(scenario.workloads[0].host_ports == std::vector<HostPort>{{80}});
}

TEST_CASE("pods fold into their owner, and add nothing to one that is given") {
  const std::string pods = owned_pod("a", "ReplicaSet", "web-h1") + owned_pod("b", "ReplicaSet", "web-h1") +
                           owned_pod("b", "ReplicaSet", "web-h1") +
                           owned_pod("c", "ReplicaSet", "web-h1", "status: {phase: Failed}") +
                           owned_pod("d", "StatefulSet", "db") + owned_pod("e", "Node", "n");
  const Scenario folded = load_texts({pods});
  CHECK(folded.workloads.size() == 2);
  CHECK(workload_named(folded, "web").replicas == 2);
  CHECK(workload_named(folded, "db").kind == WorkloadKind::kStatefulSet);
  CHECK(mentions(ignored_named(folded, "static-pods").why, "(e)"));
  const Scenario given = load_texts({pods, deployment("web", 5, "1", "priorityClassName: unseen")});
  CHECK(workload_named(given, "web").replicas == 5);
  CHECK(amounts_of(workload_named(given, "web").requests) == "cpu=1");
  CHECK(workload_named(given, "web").priority == 7);
}

TEST_CASE("pods have a custom controller only if it owns them directly") {
  const Scenario scenario =
      load_texts({owned_pod("a", "BrokerSet", "broker"), owned_pod("b", "ReplicaSet", "web-h1"),
                  owned_pod("c", "StatefulSet", "db")});
  CHECK(workload_named(scenario, "broker").custom_controller);
  CHECK_FALSE(workload_named(scenario, "web").custom_controller);
  CHECK_FALSE(workload_named(scenario, "db").custom_controller);
}

TEST_CASE("a Job runs its parallelism unless it is over") {
  const std::string job =
      "{kind: Job, metadata: {name: j}, spec: {parallelism: 4, completions: 3, template: {spec: {containers: "
      "[{}]}}}";
  CHECK(load_texts({job + "}"}).workloads.at(0).replicas == 3);
  CHECK(load_texts({job + ", status: {conditions: [{type: Complete, status: 'True'}]}}"}, {}, true)
            .workloads.empty());
}

TEST_CASE("names that clash get their namespace") {
  const Scenario scenario =
      load_texts({deployment("web", 1, "1"),
                  "{kind: Pod, metadata: {name: web, namespace: b}, spec: {containers: [{}]}}"});
  CHECK(workload_named(scenario, "default/web").kind == WorkloadKind::kDeployment);
  CHECK(workload_named(scenario, "b/web").name_space == "b");
}

TEST_CASE("every HPA version gives the same spec") {
  const std::string old_metrics =
      R"({"type": "External", "external": {"metricName": "queue", "targetAverageValue": "30"}})";
  const std::string v2 = written_hpa(
      hpa_of_web("v2",
                 "metrics: [{type: External, external: {metric: {name: queue}, target: {type: AverageValue, "
                 "averageValue: 30}}},"
                 " {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: "
                 "60}}}], behavior: {scaleDown: {stabilizationWindowSeconds: 7}}"));
  const std::string behavior =
      R"(autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp": null, "ScaleDown": {"StabilizationWindowSeconds": 7, "Policies": null}}')";
  CHECK(mentions(v2, "averageUtilization: 60"));
  CHECK(written_hpa(hpa_of_web("v2beta1",
                               "metrics: [" + old_metrics +
                                   ", {type: Resource, resource: {name: cpu, targetAverageUtilization: 60}}]",
                               behavior)) == v2);
  CHECK(written_hpa(hpa_of_web(
            "v1", "targetCPUUtilizationPercentage: 60",
            behavior + ", autoscaling.alpha.kubernetes.io/metrics: '[" + old_metrics + "]'")) == v2);
  CHECK(mentions(written_hpa(hpa_of_web("v1", "")), "averageUtilization: 80"));
  CHECK(mentions(written_hpa(hpa_of_web("v2", "behavior: {}")), "behavior"));
  CHECK_FALSE(mentions(written_hpa(hpa_of_web("v2", "behavior: null")), "behavior"));
}

TEST_CASE("an exported HPA's last measurement is the load, unless one is given") {
  const Texts files{deployment("web", 4, "500m"),
                    hpa_of_web("v1", "", "", "currentReplicas: 4, currentCPUUtilizationPercentage: 75")};
  CHECK(load_texts(files).workloads[0].load.cpu.total == StepSeries{{0s, 1500}});
  CHECK(load_texts(files, {"workloads.web.load.cpu=[[0s, 7]]"}).workloads[0].load.cpu.total ==
        StepSeries{{0s, 7000}});
}

TEST_CASE("an HPA without its target is refused with a --set that fixes it") {
  const std::string error = error_of_texts({hpa_of_web("v2", "")});
  const std::string set = "workloads.web.requests={cpu: 500m, memory: 256Mi}";
  CHECK(error.starts_with(
      "1.yaml:5: the target of HPA `web`, Deployment `web` in namespace `default`, is not given"));
  CHECK(mentions(error, set));
  CHECK(load_texts({hpa_of_web("v2", "")}, {set}).workloads.at(0).hpa->max_replicas == 9);
}

TEST_CASE("a key that is close to one that is read gets a warning") {
  const std::string web = deployment("web", 2, "1");
  CHECK(mentions(load_texts({web, hpa_of_web("v2", "minReplica: 6")}).warnings,
                 "2.yaml:5: `minReplica` is not read. Did you mean `minReplicas`?"));
  CHECK(load_texts({web, hpa_of_web("v2", "metrics: []")}).warnings.empty());
  CHECK(mentions(load_texts({web, budget("p", "maxunavailable: 1, selector: {}")}).warnings,
                 "`maxUnavailable`?"));
  const std::string eksctl =
      "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {name: c}, nodeGroups: [{name: a, "
      "instanceName: n, tags: {}, ";
  CHECK(mentions(load_texts({eksctl + "maxsize: 9}]}"}).warnings, "`maxSize`?"));
  CHECK(load_texts({eksctl + "maxSize: 9}]}"}).warnings.empty());
}

TEST_CASE("what a pod says in vain is named") {
  const auto with = [](const std::string& containers) {
    return load_texts(
        {"{kind: Deployment, metadata: {name: web}, spec: {template: {spec: {terminationGracePeriodSeconds: "
         "600, containers: [" +
             containers + "]}}}}",
         hpa_of_web("v2", "minReplicas: 6")});
  };
  const Scenario typos = with("{resources: {requests: {memory: 1024m}, limits: {cpu: 1}}}, {}");
  CHECK(mentions(typos.warnings, "Did you mean `Mi`?"));
  CHECK(mentions(typos.assumptions, "web: not every container has a CPU limit"));
  CHECK(mentions(typos.assumptions, "however long their grace period is"));
  // Kubernetes prints 1.1Gi so.
  const Scenario sound = with("{resources: {requests: {memory: 1181116006400m}, limits: {cpu: 1}}}");
  CHECK(sound.warnings.empty());
  CHECK_FALSE(mentions(sound.assumptions, "CPU limit"));
}

TEST_CASE("a workload whose name just misses one of the manifests is refused") {
  const testing::ScratchFolder folder;
  folder.write("app.yaml", deployment("checkout", 2, "1"));
  const auto warnings_of = [&](const std::string& workload) {
    return ScenarioSource({folder.write("day.yaml", "manifests: app.yaml\nworkloads: [" + workload + "]")})
        .scenario()
        .warnings;
  };
  CHECK_THROWS_WITH(warnings_of("{name: chekout, replicas: 3}"), "the manifests have no workload `chekout`");
  CHECK(warnings_of("{name: checkout, replicas: 3}").empty());
  CHECK(warnings_of("{name: checkout2, requests: {cpu: 1}}").empty());
}

TEST_CASE("a budget selects by label, and may span workloads") {
  const std::string apps = deployment("a", 1, "1") + deployment("b", 1, "1");
  const Scenario one = load_texts(
      {apps,
       budget("p",
              "minAvailable: 1, selector: {matchExpressions: [{key: app, operator: NotIn, values: [a]}]}")});
  CHECK_FALSE(one.workloads[0].pdb);
  CHECK(one.workloads[1].pdb->min_available == IntOrPercent{1});
  const Scenario all = load_texts({apps, budget("p", "maxUnavailable: 50%, selector: {}")});
  CHECK(all.workloads[0].pdb->name == "p");
  CHECK(all.workloads[1].pdb->name == "p");
  CHECK_FALSE(load_texts({apps, budget("p", "minAvailable: 1, selector: {}", "v1beta1")}).workloads[0].pdb);
  const Scenario twice =
      load_texts({apps, budget("p", "minAvailable: 0, selector: {}") +
                            budget("q", "minAvailable: 0, selector: {matchLabels: {app: a}}")});
  CHECK(twice.workloads[0].pdb->max_unavailable == IntOrPercent{0});
}

}  // namespace scalerace::testing
