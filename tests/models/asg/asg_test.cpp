#include <doctest/doctest.h>

#include "models/asg/releases.h"
#include "tests/support/simulated.h"

namespace scalerace::asg {
namespace {

using testing::Simulated;

// A group of three that the autoscaler does not manage.
Simulated run_with(const std::string& events, const std::string& asg = "{}") {
  return Simulated(
      "duration: 15m\n"
      "nodeGroups: [{name: a, provider: aws-asg, autoscaled: false, max: 5, size: 3, deleteTime: 1m,"
      " node: {cpu: 2, memory: 8Gi}, asg: " +
      asg +
      "}]\n"
      "workloads: [{name: web, replicas: 3, requests: {cpu: 1500m}}]\n"
      "events: [" +
      events + "]");
}

record::MachineDeleting only_deletion(const Simulated& run) {
  const auto deleted = run.all<record::MachineDeleting>();
  REQUIRE(deleted.size() == 1);
  return *deleted[0].as<record::MachineDeleting>();
}

size_t failed_launches(const Simulated& run) {
  return run
      .all<record::MachineChanged>([](const auto& one) { return one.change == MachineChange::kCreateError; })
      .size();
}

constexpr const char* kShrink = "{at: 10s, do: resize, nodeGroup: a, size: 2}";

TEST_CASE("the termination policy picks the instance") {
  CHECK(only_deletion(run_with(kShrink, "{terminationPolicy: OldestInstance}")).machine == MachineId{0});
  CHECK(only_deletion(run_with(kShrink, "{terminationPolicy: NewestInstance}")).machine == MachineId{2});
}

TEST_CASE("a surplus is terminated without a drain, and its Node stays Ready until then") {
  const Simulated run = run_with(kShrink);
  CHECK(only_deletion(run).pods == 1);
  CHECK(run.metric(Metric::kEvictions) == 0);
  CHECK(run.at("nodeGroups.a.readyNodes", 60s) == 3);
  CHECK(run.at("nodeGroups.a.readyNodes", 80s) == 2);
}

TEST_CASE("a desired capacity below the group's own minimum is refused") {
  CHECK(run_with(kShrink, "{min: 3}").values("nodeGroups.a.target") == std::vector<int64_t>{3});
}

TEST_CASE("a lost instance is replaced") {
  const Simulated run = run_with("{at: 10s, do: lose-node, nodeGroup: a, count: 1}");
  CHECK(only_deletion(run).reason == DeletionReason::kFailed);
  CHECK(run.last("workloads.web.readyPods") == 3);
}

TEST_CASE("launches resume when a shortage ends, and only out-of-capacity reports an error") {
  for (const std::string mode : {"out-of-capacity", "silent-shortage"}) {
    const Simulated run = run_with("{at: 5s, do: cloud-fault, nodeGroup: a, mode: " + mode +
                                   ", for: 5m}, {at: 10s, do: resize, nodeGroup: a, size: 5}");
    CHECK(run.at("nodeGroups.a.readyNodes", 5min) == 3);
    CHECK(run.last("nodeGroups.a.readyNodes") == 5);
    CHECK((failed_launches(run) > 0) == (mode == "out-of-capacity"));
  }
}

TEST_CASE("a lower desired capacity cancels launches before it terminates instances") {
  const Simulated run = run_with(
      "{at: 5s, do: cloud-fault, nodeGroup: a, mode: silent-shortage},"
      "{at: 10s, do: resize, nodeGroup: a, size: 5}, {at: 1m, do: resize, nodeGroup: a, size: 3}");
  CHECK(run.all<record::MachineDeleting>().empty());
}

TEST_CASE("deleting a placeholder writes the number of instances, even if some are terminating") {
  const Simulated run(R"(
duration: 160s
autoscaler: {firstLoop: 0s, flags: {max-node-provision-time: 30s}}
nodeGroups: [{name: a, provider: aws-asg, max: 9, size: 3, deleteTime: 10m, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 3, requests: {cpu: 1500m}}]
events:
  - {at: 1s, do: cloud-fault, nodeGroup: a, mode: silent-shortage}
  - {at: 2s, do: resize, nodeGroup: a, size: 4}
  - {at: 125s, do: resize, nodeGroup: a, size: 1})");
  CHECK(run.values("nodeGroups.a.target") == std::vector<int64_t>{3, 4, 1, 3});
}

TEST_CASE("the fix for stale placeholders was backported to 1.28.6, 1.29.4 and 1.30.2") {
  for (const Version fixed : {Version{1, 28, 6}, Version{1, 29, 4}, Version{1, 30, 2}})
    CHECK(provider_release_of(fixed).rereads_for_placeholders);
  for (const Version broken : {Version{1, 28, 5}, Version{1, 29, 3}, Version{1, 30, 1}})
    CHECK_FALSE(provider_release_of(broken).rereads_for_placeholders);
}

}  // namespace
}  // namespace scalerace::asg
