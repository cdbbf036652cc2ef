#include <doctest/doctest.h>
#include <fmt/format.h>

#include <set>

#include "models/autoscaler/decisions.h"
#include "tests/support/simulated.h"

namespace scalerace {
namespace {

using testing::Simulated;

struct TwoGroups {
  std::string provider = "aws-asg";
  std::string node = "cpu: 4, memory: 16Gi";  // of the second
  std::string flags{};
  int size = 1;  // of the second

  // Whether both grow for four more pods.
  bool balanced() const {
    const Simulated run(fmt::format(R"(
duration: 1m
autoscaler: {{flags: {{balance-similar-node-groups: true, expander: priority, {2}}}}}
nodeGroups:
  - {{name: a, provider: {0}, zone: a, max: 9, size: 1, priority: 1, node: {{cpu: 4, memory: 16Gi}}}}
  - {{name: b, provider: {0}, zone: b, max: 9, size: {3}, node: {{{1}}}}}
workloads: [{{name: web, replicas: 6, requests: {{cpu: 3}}}}])",
                                    provider, node, flags, size));
    return run.last("nodeGroups.b.target") > size;
  }
};

// `group` and `pods` are further fields.
Simulated run_one_group(const std::string& autoscaler, const std::string& group, const std::string& pods,
                        const std::string& events = "") {
  return Simulated(
      fmt::format("duration: 30m\nautoscaler: {{{}}}\nnodeGroups: [{{name: a, max: 6, {}}}]\n"
                  "workloads: [{{name: web, {}}}]\nevents: [{}]",
                  autoscaler, group, pods, events));
}

TEST_CASE("similar groups have equal cpu, nearly equal memory, and equal labels but for the listed ones") {
  CHECK(TwoGroups{}.balanced());
  CHECK_FALSE(TwoGroups{.node = "cpu: 3990m, memory: 16Gi"}.balanced());
  CHECK(TwoGroups{.node = "cpu: 4, memory: 16200Mi"}.balanced());
  CHECK_FALSE(TwoGroups{.node = "cpu: 4, memory: 16000Mi"}.balanced());
  CHECK(TwoGroups{.node = "cpu: 4, memory: 16000Mi", .flags = "memory-difference-ratio: 0.05"}.balanced());
  CHECK_FALSE(TwoGroups{.node = "cpu: 4, memory: 16Gi, pods: 109"}.balanced());
  CHECK(TwoGroups{.node = "cpu: 4, memory: 16Gi, labels: {topology.ebs.csi.aws.com/zone: b}"}.balanced());
  CHECK_FALSE(TwoGroups{.node = "cpu: 4, memory: 16Gi, labels: {example.test/zone: b}"}.balanced());
}

TEST_CASE("Gardener's fork tolerates half of the memory, but not another pool") {
  CHECK(TwoGroups{"mcm", "cpu: 4, memory: 9Gi"}.balanced());
  CHECK(TwoGroups{"mcm", "cpu: 4, memory: 16Gi, labels: {worker.gardener.cloud/kubernetes-version: x}"}
            .balanced());
  CHECK_FALSE(TwoGroups{"mcm", "cpu: 4, memory: 16Gi, labels: {worker.gardener.cloud/pool: b}"}.balanced());
}

TEST_CASE("with balancing-label, only that label is compared") {
  CHECK(TwoGroups{.node = "cpu: 8, memory: 4Gi", .flags = "balancing-label: kubernetes.io/os"}.balanced());
  CHECK_FALSE(TwoGroups{.flags = "balancing-label: missing"}.balanced());
  CHECK_FALSE(TwoGroups{.flags = "balancing-label: topology.kubernetes.io/zone"}.balanced());
}

TEST_CASE("an empty ASG is balanced only if the labels that its template lacks are ignored") {
  CHECK_FALSE(TwoGroups{.size = 0}.balanced());
  CHECK(TwoGroups{.flags = "balancing-ignore-label: [beta.kubernetes.io/os, beta.kubernetes.io/arch]",
                  .size = 0}
            .balanced());
  CHECK(TwoGroups{.provider = "mcm", .size = 0}.balanced());
}

TEST_CASE("the seed decides which similar group gets the odd node") {
  std::set<int64_t> sizes;
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    const Simulated run(R"(
duration: 1m
autoscaler: {flags: {balance-similar-node-groups: true, expander: priority}}
nodeGroups:
  - {name: a, zone: a, max: 9, priority: 1, node: {cpu: 4, memory: 16Gi}}
  - {name: b, zone: b, max: 9, node: {cpu: 4, memory: 16Gi}}
  - {name: c, zone: c, max: 9, node: {cpu: 4, memory: 16Gi}}
workloads: [{name: web, replicas: 2, requests: {cpu: 3}}])",
                        "stock", seed);
    CHECK(run.last("nodeGroups.a.target") == 1);
    sizes.insert(run.last("nodeGroups.b.target"));
  }
  CHECK(sizes == std::set<int64_t>{0, 1});
}

TEST_CASE("a made-up template has a kube-proxy pod, and Gardener's fork forgets the real node at zero") {
  const auto sizes = [](const std::string& provider) {
    return run_one_group(
        "flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 5m}",
        "provider: " + provider + ", node: {cpu: 2, memory: 8Gi}", "replicas: 2, requests: {cpu: 1}",
        "{at: 4m, do: scale, workload: web, replicas: 0}, {at: 29m, do: scale, workload: web, replicas: 2}");
  };
  CHECK(sizes("aws-asg").at("nodeGroups.a.target", 1min) == 2);
  CHECK(sizes("aws-asg").last("nodeGroups.a.target") == 1);
  CHECK(sizes("mcm").last("nodeGroups.a.target") == 2);
}

TEST_CASE("of nodes that join together, the seed decides whether the first is filled first") {
  std::set<int64_t> sizes;
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    const Simulated run(R"(
duration: 5m
autoscaler: {flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m}}
nodeGroups: [{name: a, provider: aws-asg, max: 9, readyTime: 0s, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 2, requests: {cpu: 1}, localStorage: true}])",
                        "stock", seed);
    sizes.insert(run.last("nodeGroups.a.target"));
  }
  CHECK(sizes == std::set<int64_t>{1, 2});
}

TEST_CASE("a pod that needs a whole node gets none from zero, and the trace says why") {
  const Simulated run = run_one_group("", "node: {cpu: 2, memory: 8Gi}", "requests: {cpu: 2}");
  CHECK(run.last("nodeGroups.a.target") == 0);
  CHECK(run.all<autoscaler::PendingJudged>().back().as<autoscaler::PendingJudged>()->verdict ==
        autoscaler::PendingVerdict::kTemplateTooSmall);
}

TEST_CASE("a status taint that never goes makes the group grow to its maximum") {
  const auto size_with = [](const std::string& flags) {
    return run_one_group("flags: {scale-down-enabled: false, " + flags + "}",
                         "size: 1, node: {cpu: 2, memory: 8Gi, taints: ['sick:NoSchedule']}",
                         "requests: {cpu: 1}")
        .last("nodeGroups.a.target");
  };
  CHECK(size_with("") == 1);
  CHECK(size_with("status-taint: sick") == 6);
}

TEST_CASE("a pod's own delay counts only if it is a longer duration, and from 1.26") {
  const auto grows_by = [](const std::string& autoscaler, const std::string& delay, Time time) {
    return run_one_group(
               autoscaler, "node: {cpu: 2, memory: 8Gi}",
               "requests: {cpu: 1}, annotations: {cluster-autoscaler.kubernetes.io/pod-scale-up-delay: '" +
                   delay + "'}",
               "{at: 0s, do: scale, workload: web, replicas: 0}, {at: 1s, do: scale, workload: web, "
               "replicas: 1}")
               .at("nodeGroups.a.target", time) == 1;
  };
  CHECK_FALSE(grows_by("", "10m", 10min));
  CHECK(grows_by("", "10m", 11min));
  CHECK(grows_by("", "600", 1min));
  CHECK(grows_by("version: 1.25", "10m", 1min));
  CHECK_FALSE(grows_by("flags: {new-pod-scale-up-delay: 5m}", "1m", 5min));
}

TEST_CASE("before 1.35, max-nodes-total does not count a node that is not Ready") {
  const auto size_in = [](const std::string& version) {
    return run_one_group("version: " + version + ", flags: {max-nodes-total: 2}",
                         "size: 2, node: {cpu: 2, memory: 8Gi}", "replicas: 2, requests: {cpu: 1500m}",
                         "{at: 5s, do: lose-node, nodeGroup: a, count: 1}")
        .at("nodeGroups.a.target", 9min);
  };
  CHECK(size_in("1.34") == 3);
  CHECK(size_in("1.35") == 2);
}

TEST_CASE("with MCM the default release is the newest of Gardener's fork, which survives a restart") {
  const auto sizes = [](const std::string& provider) {
    return run_one_group("", "provider: " + provider + ", node: {cpu: 2, memory: 8Gi}", "requests: {cpu: 1}",
                         "{at: 30s, do: restart, component: autoscaler, for: 5s}")
        .at("nodeGroups.a.target", 3min);
  };
  CHECK(sizes("mcm") == 1);
  CHECK(sizes("aws-asg") == 2);
}

}  // namespace
}  // namespace scalerace
