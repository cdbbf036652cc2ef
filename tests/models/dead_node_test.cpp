#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/simulated.h"

namespace scalerace {
namespace {

using testing::Simulated;

// `db` runs in group `a`, with a spare node in the same zone. `web` runs in another zone.
Simulated with_db(const std::string& provider, const std::string& event,
                  const std::string& kind = "StatefulSet", const std::string& more = "") {
  return Simulated(fmt::format(R"(
duration: 30m
nodeGroups:
  - {{name: a, provider: {0}, autoscaled: false, zone: x, max: 1, size: 1, node: {{cpu: 8, memory: 8Gi, labels: {{pool: a}}}}}}
  - {{name: spare, provider: {0}, autoscaled: false, zone: x, max: 1, size: 1, node: {{cpu: 1, memory: 8Gi, labels: {{pool: a}}}}}}
  - {{name: b, provider: {0}, autoscaled: false, zone: y, max: 1, size: 1, node: {{cpu: 2, memory: 8Gi, labels: {{pool: b}}}}}}
workloads:
  - {{name: db, kind: {1}, replicas: 1, requests: {{cpu: 1}}, nodeSelector: {{pool: a}}, load: {{cpu: 500m}}, {3}}}
  - {{name: web, replicas: 1, requests: {{cpu: 1}}, nodeSelector: {{pool: b}}, load: {{cpu: 500m}}}}
events: [{{at: 1m, do: {2}}}])",
                               provider, kind, event, more));
}

double of_workload(const Simulated& run, Metric metric, const std::string& workload) {
  return run.result().judgement.metrics.of({metric, workload}).value();
}

Time node_time(const Simulated& run, NodeChange change) {
  return run.all<record::NodeChanged>([&](const auto& node) { return node.change == change; }).at(0).at;
}

Time db_is_back(const Simulated& run) { return run.series("workloads.db.readyPods").back().at; }

TEST_CASE(
    "a dead node turns unready, is deleted, and then loses its pods, which have not served since it died") {
  for (const char* provider : {"aws-asg", "mcm"}) {
    CAPTURE(provider);
    const Simulated run = with_db(provider, "lose-node, nodeGroup: a");
    CHECK(run.at("workloads.db.readyPods", 109s) == 1);
    CHECK(node_time(run, NodeChange::kNotReady) == 110s);
    CHECK(node_time(run, NodeChange::kGone) >= 115s);
    // MCM holds the Node while it drains it, and forces the drain once it has been unready for five minutes.
    CHECK(db_is_back(run) >=
          (std::string_view(provider) == "mcm" ? 110s + 5min : node_time(run, NodeChange::kGone) + 40s));
    const double down = to_seconds(db_is_back(run) - 1min);
    CHECK(run.metric(Metric::kDownSeconds) == down);
    CHECK(run.metric(Metric::kOverloadSeconds) == down);
    CHECK(of_workload(run, Metric::kDownSeconds, "db") == down);
    CHECK(of_workload(run, Metric::kOverloadSeconds, "db") == down);
    CHECK(of_workload(run, Metric::kDownSeconds, "web") == 0);
  }
}

TEST_CASE("on a node that stays unreachable, a Deployment's pod is replaced, and a StatefulSet's waits") {
  const std::string partition = "partition, nodeGroup: a, for: 20m";
  CHECK(db_is_back(with_db("aws-asg", partition, "Deployment")) < 8min);
  CHECK(db_is_back(with_db("aws-asg", partition)) > 21min);
}

TEST_CASE("a volume leaves a dead node six minutes after its pod, unless the node was drained") {
  const auto delay = [](const char* provider, const char* event, const char* kind = "StatefulSet") {
    return db_is_back(with_db(provider, event, kind, "volumeClaims: [{name: data}]")) -
           db_is_back(with_db(provider, event, kind));
  };
  for (const char* kind : {"StatefulSet", "Deployment"}) {
    const Duration wait = delay("aws-asg", "lose-node, nodeGroup: a", kind);
    CHECK(std::chrono::round<std::chrono::seconds>(wait) == 6min);
  }
  CHECK(delay("aws-asg, managed: true", "interrupt, nodeGroup: a") == 0s);
  CHECK(delay("mcm", "lose-node, nodeGroup: a") == 0s);
}

TEST_CASE("a Deployment's new pod waits for the volume of the old one on an unreachable node") {
  const Simulated run =
      with_db("aws-asg", "partition, nodeGroup: a, for: 20m", "Deployment", "volumeClaims: [{name: data}]");
  CHECK(db_is_back(run) > 21min);
  CHECK(db_is_back(run) < 22min);
  CHECK(run.all<record::VolumeAwaited>().size() == 1);
}

TEST_CASE("MCM hears of no notice") {
  const Simulated run = with_db("mcm", "interrupt, nodeGroup: a, notice: 30s");
  CHECK(node_time(run, NodeChange::kNotReady) == 140s);
  CHECK(run.metric(Metric::kDownSeconds) == to_seconds(db_is_back(run) - 90s));
}

TEST_CASE("a zone outage takes that zone's nodes in every provider, until it ends") {
  for (const char* provider : {"aws-asg", "mcm"}) {
    CAPTURE(provider);
    const Simulated run = with_db(provider, "zone-outage, zone: x, for: 10m");
    CHECK(run.at("nodeGroups.a.readyNodes", 11min) == 0);
    CHECK(run.last("nodeGroups.a.readyNodes") == 1);
    CHECK(run.values("nodeGroups.b.readyNodes") == std::vector<int64_t>{1});
    CHECK(of_workload(run, Metric::kPendingP99, "db") > 300);
    CHECK(of_workload(run, Metric::kPendingP99, "web") == 0);
  }
}

TEST_CASE("a pod on a terminated instance does not serve while it waits for the collector") {
  const Simulated run = with_db("aws-asg", "resize, nodeGroup: b, size: 0");
  CHECK(run.at("workloads.web.readyPods", 2min) == 1);
  CHECK(of_workload(run, Metric::kDownSeconds, "web") == to_seconds(30min - 90s));
}

TEST_CASE("a workload is not down before its first pod, or while it wants none") {
  const Simulated run(R"(
duration: 10m
workloads: [{name: web, replicas: 0, startTime: 20s}]
events:
  - {at: 1m, do: scale, workload: web, replicas: 1}
  - {at: 3m, do: scale, workload: web, replicas: 0}
  - {at: 5m, do: scale, workload: web, replicas: 1})");
  CHECK(run.metric(Metric::kDownSeconds) ==
        to_seconds(run.series("workloads.web.readyPods").back().at - 5min));
}

}  // namespace
}  // namespace scalerace
