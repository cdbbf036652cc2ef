#include <doctest/doctest.h>
#include <fmt/format.h>

#include "scenarios/format/writer.h"
#include "tests/import/manifests/loading.h"

namespace scalerace::testing {
namespace {

const std::string kSmallPod = "template: {spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}}";

std::string object_of(std::string_view version, std::string_view kind, std::string_view metadata,
                      const std::string& spec) {
  return fmt::format("---\napiVersion: {}\nkind: {}\nmetadata: {{name: {}}}\nspec: {{{}}}\n", version, kind,
                     metadata, spec);
}

std::string cron_job(const std::string& spec, const std::string& job = "") {
  return object_of("batch/v1", "CronJob", "report",
                   spec + ", jobTemplate: {spec: {" + job + kSmallPod + "}}");
}

std::string eks_file(const std::string& group = "", const std::string& more = "") {
  return "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {name: c}, managedNodeGroups: "
         "[{name: g, "
         "instanceType: m5.large, availabilityZones: [a], " +
         group + "}], " + more + "}";
}

const std::string kLive = ", creationTimestamp: '2026-01-01T00:00:00Z'";

std::string owned_by(std::string_view kind, std::string_view name) {
  return fmt::format(", ownerReferences: [{{kind: {}, name: {}, controller: true}}]", kind, name);
}

std::string bound_volume(const std::string& claim, const std::string& zone) {
  return object_of("v1", "PersistentVolume",
                   fmt::format("of-{}, labels: {{{}: {}}}", claim, kZoneLabel, zone),
                   "claimRef: {name: " + claim + "}");
}

const Texts kZonedGroup{
    "nodeGroups=[{name: g, provider: aws-asg, max: 3, zones: [a, b, c], machineType: m5.large}]"};

// `web 2, db 3`
std::string replicas_of(const Scenario& scenario) {
  Texts all;
  for (const WorkloadSpec& workload : scenario.workloads) {
    all.push_back(workload.kind == WorkloadKind::kDaemonSet
                      ? workload.name
                      : fmt::format("{} {}", workload.name, workload.replicas));
  }
  return fmt::format("{}", fmt::join(all, ", "));
}

TEST_CASE("a CronJob is a workload without pods at time 0, and says what is assumed") {
  const std::string text = cron_job(
      "schedule: 30 1 * * *, timeZone: Europe/Berlin, concurrencyPolicy: Forbid", "parallelism: 3, ");
  const Scenario scenario = load_texts({text});
  const WorkloadSpec& report = workload_named(scenario, "report");
  CHECK(report.replicas == 0);
  CHECK(report.cron.parallelism == 3);
  CHECK(report.cron.concurrency == ConcurrencyPolicy::kForbid);
  CHECK(report.cron.schedule.first(0s, 24h) == 30min);
  CHECK(mentions(scenario.assumptions, "since no `start` is given"));
  CHECK(mentions(scenario.assumptions, "run for 1m"));
  const Scenario later = load_texts({text}, {"start=2026-01-05T00:35:00Z", "workloads.report.runTime=10m"});
  CHECK(mentions(later.assumptions, "is due during the run"));
  CHECK(mentions(later.assumptions, "would still run"));
  CHECK(mentions(error_of_texts({cron_job("schedule: 0 25 * * *")}),
                 "1.yaml:5: the schedule `0 25 * * *` has `25` for the hour"));
  CHECK(mentions(error_of_texts({text}, {"workloads.report.replicas=2"}), "`parallelism`"));
}

TEST_CASE("a live CronJob's Jobs are not counted beside it, and its last run gives the run time") {
  const Scenario scenario = load_texts(
      {cron_job("schedule: '@daily'") +
           "status: {lastScheduleTime: '2026-01-05T00:00:00Z', lastSuccessfulTime: '2026-01-05T00:07:00Z'}\n",
       object_of("batch/v1", "Job",
                 "report-29460960, ownerReferences: [{kind: CronJob, name: report, controller: true}]",
                 kSmallPod)});
  CHECK(replicas_of(scenario) == "report 0");
  CHECK(workload_named(scenario, "report").run_time == Delay::fixed(7min));
}

TEST_CASE("of hooks, only what an install leaves running is a workload") {
  const auto hook = [](const char* kind, const std::string& metadata) {
    return object_of(kind == std::string_view("Job") ? "batch/v1" : "apps/v1", kind, metadata, kSmallPod);
  };
  CHECK(replicas_of(load_texts({hook("Job", "a, annotations: {argocd.argoproj.io/hook: PreSync}"),
                                hook("Job", "b, annotations: {helm.sh/hook: post-install}"),
                                hook("Deployment", "c, annotations: {argocd.argoproj.io/hook: Skip}"),
                                hook("DaemonSet",
                                     "d, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', "
                                     "helm.sh/hook-delete-policy: hook-succeeded}"),
                                hook("Deployment", "e, annotations: {helm.sh/hook: test}"),
                                hook("Deployment", "stays, annotations: {helm.sh/hook: pre-install}")})) ==
        "stays 1");
}

TEST_CASE("a Prometheus is a StatefulSet for each shard, unless that is given") {
  const std::string text =
      object_of("monitoring.coreos.com/v1", "Prometheus", "k8s",
                "replicas: 2, shards: 2, resources: {requests: {cpu: 1, memory: 1Gi}}, containers: [{name: "
                "config-reloader, "
                "resources: {requests: {cpu: 5m}}, env: [{name: TOKEN, value: hunter2}]}]");
  const Scenario scenario =
      load_texts({text, object_of("monitoring.coreos.com/v1", "Alertmanager", "main", "replicas: 3")});
  CHECK(replicas_of(scenario) == "alertmanager-main 3, prometheus-k8s 2, prometheus-k8s-shard-1 2");
  CHECK(amounts_of(workload_named(scenario, "prometheus-k8s").requests) == "cpu=1005m memory=1074Mi");
  CHECK(amounts_of(workload_named(scenario, "alertmanager-main").requests) == "cpu=10m memory=250Mi");
  CHECK(workload_named(scenario, "prometheus-k8s").local_storage);
  CHECK(!mentions(to_yaml(to_value(scenario)), "hunter2"));
  CHECK(replicas_of(load_texts(
            {text, object_of("apps/v1", "StatefulSet", "prometheus-k8s", "replicas: 5, " + kSmallPod)})) ==
        "prometheus-k8s 5, prometheus-k8s-shard-1 2");
}

TEST_CASE("a Rollout runs the pods of the Deployment that it names, and an HPA scales it") {
  const Scenario scenario =
      load_texts({deployment("web", 2, "3"),
                  object_of("argoproj.io/v1alpha1", "Rollout", "web",
                            "replicas: 4, workloadRef: {kind: Deployment, name: web}, strategy: {blueGreen: "
                            "{activeService: s}}"),
                  object_of("autoscaling/v2", "HorizontalPodAutoscaler", "web",
                            "scaleTargetRef: {kind: Rollout, name: web}, maxReplicas: 9")});
  REQUIRE(replicas_of(scenario) == "web 4");
  const WorkloadSpec& web = scenario.workloads.front();
  CHECK(amounts_of(web.requests) == "cpu=3");
  CHECK(web.hpa.has_value());
  CHECK(web.max_surge.rounded_up(4) == 4);
  CHECK(web.min_ready_seconds == 30);
}

TEST_CASE("a lone Postgres instance may not be evicted, and another project's Cluster is not read") {
  const Scenario scenario =
      load_texts({object_of("postgresql.cnpg.io/v1", "Cluster", "one", "instances: 1"),
                  object_of("postgresql.cnpg.io/v1", "Cluster", "three", "instances: 3"),
                  object_of("cluster.x-k8s.io/v1beta1", "Cluster", "other", "instances: 3")});
  REQUIRE(replicas_of(scenario) == "one 1, three 3");
  CHECK(scenario.workloads[0].custom_controller);
  CHECK(scenario.workloads[0].pdb.value().min_available.value().value == 1);
  CHECK(scenario.workloads[1].pdb.value().max_unavailable.value().value == 1);
}

TEST_CASE("Elasticsearch's node sets and Kafka's pools are workloads that share a budget") {
  const Scenario scenario = load_texts(
      {object_of("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "logs",
                 "nodeSets: [{name: a, count: 3}, {name: b, count: 2, podTemplate: {spec: {containers: "
                 "[{name: elasticsearch, resources: {limits: {cpu: 2}}}]}}}]"),
       object_of(
           "kafka.strimzi.io/v1beta2", "Kafka", "bus",
           "kafka: {replicas: 9, resources: {requests: {cpu: 4}}}, entityOperator: {topicOperator: {}}"),
       object_of("kafka.strimzi.io/v1beta2", "KafkaNodePool", "brokers, labels: {strimzi.io/cluster: bus}",
                 "replicas: 3")});
  CHECK(replicas_of(scenario) == "bus-brokers 3, bus-entity-operator 1, logs-es-a 3, logs-es-b 2");
  CHECK(amounts_of(workload_named(scenario, "bus-brokers").requests) == "cpu=4");
  CHECK(amounts_of(workload_named(scenario, "logs-es-a").requests) == "memory=2Gi");
  CHECK(amounts_of(workload_named(scenario, "logs-es-b").requests) == "cpu=2");
  CHECK(workload_named(scenario, "logs-es-b").pdb.value().name == "logs-es-default");
}

TEST_CASE("a budget that Argo CD skips is left out, but a hook that is still deployed counts") {
  const std::string skipped = ", annotations: {argocd.argoproj.io/hook: Skip}";
  const Scenario scenario = load_texts(
      {object_of("apps/v1", "Deployment", "web" + kLive + skipped, kSmallPod),
       object_of("policy/v1", "PodDisruptionBudget", "web" + skipped, "maxUnavailable: 0, selector: {}")});
  CHECK(!workload_named(scenario, "web").pdb.has_value());
  CHECK(mentions(scenario.assumptions, "PodDisruptionBudget/web: left out"));
}

TEST_CASE("a Job without a run time is said to outlast the run") {
  const std::string job = object_of("batch/v1", "Job", "migrate", kSmallPod);
  CHECK(mentions(load_texts({job}).assumptions, "outlast the run"));
  CHECK(!mentions(load_texts({job}, {"workloads.migrate.runTime=1m"}).assumptions, "outlast the run"));
}

TEST_CASE("an injected sidecar counts if live pods show it, and is reported otherwise") {
  const std::string mesh = object_of("v1", "Namespace", "default, labels: {istio-injection: enabled}", "");
  const auto pod = [](const char* own) {
    return object_of(
        "v1", "Pod", "web-h-1, labels: {pod-template-hash: h}" + owned_by("ReplicaSet", "web-h"),
        fmt::format("containers: [{{name: {}}}], initContainers: [{{name: istio-proxy, restartPolicy: "
                    "Always, resources: {{requests: {{cpu: 100m}}}}}}]",
                    own));
  };
  const std::string live = object_of("apps/v1", "Deployment", "web" + kLive, kSmallPod);
  const Scenario exported = load_texts({mesh, live, pod("c")});
  CHECK(amounts_of(workload_named(exported, "web").requests) == "cpu=1100m");
  CHECK(exported.ignored.empty());
  const std::string written = object_of("apps/v1", "Deployment", "web", kSmallPod);
  for (const Scenario& other :
       {load_texts({mesh, written, pod("c")}), load_texts({mesh, live, pod("old")})}) {
    CHECK(amounts_of(workload_named(other, "web").requests) == "cpu=1");
    CHECK(mentions(ignored_named(other, "injected-sidecars").why, "(web)"));
  }
  const std::string opts_out =
      "template: {metadata: {labels: {sidecar.istio.io/inject: 'false'}}, spec: {containers: [{name: c}]}}";
  CHECK(load_texts({mesh, object_of("apps/v1", "Deployment", "web", opts_out)}).ignored.empty());
}

TEST_CASE("an agent that a pod asks a webhook for is reported until the pod has it") {
  const auto with = [](const std::string& wish, const std::string& container) {
    return load_texts({object_of("apps/v1", "Deployment", "web",
                                 "template: {metadata: {annotations: {vault.hashicorp.com/agent-inject: " +
                                     wish + "}}, spec: {containers: [{name: " + container + "}]}}")});
  };
  CHECK(mentions(ignored_named(with("'true'", "web"), "injected-sidecars").why, "(web)"));
  CHECK(with("'true'", "vault-agent-init").ignored.empty());
  CHECK(with("'false'", "web").ignored.empty());
}

TEST_CASE("an unknown kind that seems to make pods is reported by name") {
  const Scenario scenario =
      load_texts({deployment("web", 1, "1"), object_of("a.test/v1", "Cache", "hot", "replicas: 3"),
                  object_of("a.test/v1", "Certificate", "tls", "secretName: tls")});
  CHECK(mentions(ignored_named(scenario, "Cache").why, "are left out (hot)"));
  CHECK(ignored_named(scenario, "other-kinds").why == "not read: Certificate");
}

TEST_CASE("a Prometheus spreads the pods of each shard, or of all") {
  const auto selector_for = [](const std::string& scope) {
    const Scenario scenario =
        load_texts({object_of("monitoring.coreos.com/v1", "Prometheus", "p",
                              "shards: 2, hostNetwork: true, topologySpreadConstraints: [{maxSkew: 1, "
                              "topologyKey: kubernetes.io/hostname, "
                              "whenUnsatisfiable: DoNotSchedule, additionalLabelSelectors: " +
                                  scope + "}]")});
    const WorkloadSpec& shard = workload_named(scenario, "prometheus-p-shard-1");
    CHECK(shard.host_ports.size() == 1);
    return shard.spread.at(0).selector.value().match_labels;
  };
  CHECK(selector_for("OnResource") == Labels{{"operator.prometheus.io/name", "p"}});
  CHECK(selector_for("OnShard").at("operator.prometheus.io/shard") == "1");
}

TEST_CASE("a canary with a router for its traffic keeps the stable set") {
  const auto rollout = [](const std::string& canary) {
    return load_texts({object_of("argoproj.io/v1alpha1", "Rollout", "web",
                                 "replicas: 4, strategy: {canary: {" + canary + "}}, " + kSmallPod)})
        .workloads.at(0);
  };
  CHECK(rollout("trafficRouting: {smi: {}}").max_surge.rounded_up(4) == 4);
  CHECK(rollout("trafficRouting: {smi: {}}, dynamicStableScale: true").max_surge.rounded_up(4) == 1);
}

TEST_CASE("a live Postgres cluster keeps its volumes' zones and one budget, with or without its own object") {
  std::string live = bound_volume("pg-2", "c") + bound_volume("pg-5", "a") + bound_volume("pg-6", "b");
  for (const std::string pod : {"pg-2", "pg-5", "pg-6"}) {
    live += object_of(
        "v1", "Pod",
        pod + ", labels: {cnpg.io/cluster: pg, cnpg.io/instanceRole: replica}" + owned_by("Cluster", "pg"),
        "containers: [{name: postgres}], volumes: [{name: pgdata, persistentVolumeClaim: {claimName: " + pod +
            "}}]");
  }
  for (const std::string role : {"primary", "replica"}) {
    live += object_of(
        "policy/v1", "PodDisruptionBudget", role + owned_by("Cluster", "pg"),
        "minAvailable: 1, selector: {matchLabels: {cnpg.io/cluster: pg, cnpg.io/instanceRole: " + role +
            "}}");
  }
  for (const std::string& text :
       {live, live + object_of("postgresql.cnpg.io/v1", "Cluster", "pg", "instances: 3")}) {
    const Scenario scenario = load_texts({text}, kZonedGroup);
    const WorkloadSpec& cluster = workload_named(scenario, "pg");
    CHECK(cluster.kind == WorkloadKind::kStatefulSet);
    CHECK(cluster.claim_templates.at(0).zones == Texts{"c", "a", "b"});
    CHECK(cluster.pdb.value().max_unavailable.value().value == 1);
    CHECK(scenario.ignored.empty());
  }
}

TEST_CASE("a Kafka pool has its roles as labels, its Kafka's placement, and its own volumes") {
  const Scenario scenario =
      load_texts({object_of("kafka.strimzi.io/v1", "Kafka", "bus",
                            "kafka: {template: {pod: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: "
                            "kubernetes.io/hostname, "
                            "whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: "
                            "{strimzi.io/broker-role: 'true'}}}]}}}"),
                  object_of("kafka.strimzi.io/v1", "KafkaNodePool", "b, labels: {strimzi.io/cluster: bus}",
                            "replicas: 2, roles: [broker], template: {podSet: {}}, storage: {type: jbod, "
                            "volumes: [{id: 0, type: persistent-claim}]}"),
                  bound_volume("data-0-bus-b-3", "b") + bound_volume("data-0-bus-b-4", "a")},
                 kZonedGroup);
  const WorkloadSpec& pool = workload_named(scenario, "bus-b");
  CHECK(pool.spread.size() == 1);
  CHECK(pool.labels.at("strimzi.io/broker-role") == "true");
  CHECK(pool.claim_templates.at(0).zones == Texts{"b", "a"});
}

TEST_CASE("Elasticsearch's budget protects an only master, and a node set can be aware of zones") {
  const auto first_set = [](const std::string& sets) {
    return load_texts({object_of("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", "e",
                                 "nodeSets: [" + sets + "]")})
        .workloads.at(0);
  };
  const auto allowed = [&](const std::string& sets) {
    return first_set(sets).pdb.value().max_unavailable.value().value;
  };
  CHECK(allowed("{name: a, count: 1}") == 1);
  CHECK(allowed("{name: a, count: 1}, {name: b, count: 2}") == 1);
  CHECK(allowed("{name: a, count: 1}, {name: b, count: 2, config: {node.roles: [data, ingest]}}") == 0);
  CHECK(allowed("{name: a, count: 1}, {name: b, count: 2, config: {node: {master: false}}}") == 0);
  const WorkloadSpec aware =
      first_set("{name: a, count: 3, zoneAwareness: {zones: [a, b]}, resources: {requests: {cpu: 2}}}");
  CHECK(amounts_of(aware.requests) == "cpu=2");
  CHECK(aware.spread.at(0).required);
  CHECK(aware.affinity.required_nodes.at(0).at(0).values == Texts{"a", "b"});
}

TEST_CASE("a repository gets its cloud's system pods, and a live export does not") {
  const Texts on{"systemPods=auto"};
  const Scenario scenario = load_texts({eks_file(), deployment("web", 1, "1")}, on);
  CHECK(replicas_of(scenario) == "web 1, aws-node, kube-proxy, coredns 2");
  CHECK(mentions(scenario.assumptions, "--set systemPods=none"));
  CHECK(load_texts({eks_file()}, {"systemPods=none"}).workloads.empty());
  CHECK(load_texts({eks_file(), node("n", "eks.amazonaws.com/nodegroup: g")}, on).workloads.empty());
  CHECK(replicas_of(load_texts({deployment("web", 1, "1")}, on)) == "web 1");
  const std::string exported = object_of("apps/v1", "Deployment", "old" + kLive, kSmallPod);
  CHECK(replicas_of(load_texts({eks_file(), exported}, on)) == "old 1");
  CHECK(load_texts({eks_file(), exported, deployment("web", 1, "1")}, on).workloads.size() == 5);
  CHECK(
      replicas_of(load_texts(
          {eks_file("", "addonsConfig: {disableDefaultAddons: true}, addons: [{name: aws-ebs-csi-driver}]")},
          on)) == "ebs-csi-node");
}

TEST_CASE("system pods can be overridden or given, and need a node that takes them") {
  CHECK(replicas_of(load_texts({eks_file()}, {"systemPods=auto", "workloads.coredns.replicas=4"})) ==
        "aws-node, kube-proxy, coredns 4");
  CHECK(replicas_of(load_texts({eks_file(), deployment("coredns", 3, "1")}, {"systemPods=auto"})) ==
        "coredns 3, aws-node, kube-proxy");
  CHECK(replicas_of(load_texts({eks_file()}, {"systemPods=auto", "workloads=[{name: w}]"})) ==
        "w 1, aws-node, kube-proxy, coredns 2");
  for (const char* group : {"minSize: 0, maxSize: 2", "taints: [{key: gpu, effect: NoSchedule}]"}) {
    const Scenario scenario = load_texts({eks_file(group)}, {"systemPods=auto"});
    CHECK(replicas_of(scenario) == "aws-node, kube-proxy");
    CHECK(mentions(scenario.assumptions, "run elsewhere"));
  }
}

}  // namespace
}  // namespace scalerace::testing
