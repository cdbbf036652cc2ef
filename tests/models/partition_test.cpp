#include <doctest/doctest.h>

#include "tests/support/simulated.h"

// The node lifecycle controller's answer to a partition. An ASG gives none of its own.
namespace scalerace {
namespace {

using testing::Simulated;

// Each of the six nodes has one pod.
Simulated partitioned(const std::string& events, const std::string& more = "") {
  return Simulated(R"(
duration: 15m
nodeGroups:
  - {name: a, zone: east, provider: aws-asg, autoscaled: false, max: 4, size: 4, node: {cpu: 2, memory: 8Gi}}
  - {name: b, zone: west, provider: aws-asg, autoscaled: false, max: 2, size: 2, node: {cpu: 2, memory: 8Gi}}
workloads: [{name: web, replicas: 6, requests: {cpu: 1500m}}]
events: [)" + events +
                   "]\n" + more);
}

std::vector<Time> times_of(const Simulated& run, PodChange change) {
  std::vector<Time> times;
  for (const Record& record :
       run.all<record::PodChanged>([&](const auto& pod) { return pod.change == change; }))
    times.push_back(record.at);
  return times;
}

TEST_CASE("a partition shorter than the grace period goes unnoticed") {
  const std::string event = "{at: 1m, do: partition, nodeGroup: a, for: 45s}";
  CHECK(partitioned(event).values("nodeGroups.a.readyNodes") == std::vector<int64_t>{4});
  CHECK(partitioned(event, "defaults: gardener").values("nodeGroups.a.readyNodes") ==
        std::vector<int64_t>{4, 3, 4});
}

TEST_CASE("pods that are back within their toleration are not evicted") {
  const Simulated run = partitioned("{at: 1m, do: partition, nodeGroup: a, for: 5m}");
  CHECK(run.values("workloads.web.readyPods") == std::vector<int64_t>{6, 5, 6});
  CHECK(times_of(run, PodChange::kTerminating).empty());
}

TEST_CASE("a zone's nodes are tainted 10s apart, and their pods end only when they return") {
  const Simulated run = partitioned("{at: 1m, do: partition, zone: west, for: 10m}");
  CHECK(times_of(run, PodChange::kTerminating) == std::vector<Time>{415s, 425s});
  CHECK(times_of(run, PodChange::kGone) == std::vector<Time>{662s, 662s});
  CHECK(run.last("workloads.web.readyPods") == 6);
  CHECK(run.all<record::MachineDeleting>().empty());
}

TEST_CASE("nothing is evicted in a small zone that is mostly unready, or when no node is Ready") {
  CHECK(times_of(partitioned("{at: 1m, do: partition, zone: east, count: 3}"), PodChange::kTerminating)
            .empty());
  CHECK(times_of(partitioned("{at: 1m, do: partition, zone: east}"), PodChange::kTerminating).size() == 4);
  const Simulated all =
      partitioned("{at: 1m, do: partition, zone: east}, {at: 3m, do: partition, zone: west}");
  CHECK(times_of(all, PodChange::kTerminating).empty());
}

TEST_CASE("an instance that dies in a partition does not return") {
  const Simulated run =
      partitioned("{at: 1m, do: partition, nodeGroup: b, for: 2m}, {at: 170s, do: lose-node, nodeGroup: b}");
  CHECK(run.at("nodeGroups.b.readyNodes", 190s) == 1);
}

TEST_CASE("a partition names one group or one known zone") {
  CHECK_THROWS_WITH(partitioned("{at: 1m, do: partition}"), doctest::Contains("exactly one of"));
  CHECK_THROWS_WITH(partitioned("{at: 1m, do: partition, zone: wets}"),
                    doctest::Contains("no node group is in zone"));
}

}  // namespace
}  // namespace scalerace
