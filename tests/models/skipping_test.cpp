// Whatever is remembered or skipped for speed must give the digest that working it all out gives.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "sim/random.h"
#include "tests/support/build_type.h"
#include "tests/support/simulated.h"

namespace scalerace {
namespace {

// A scenario with every kind of rule and change that could make a remembered answer wrong.
class BusyCluster {
 public:
  explicit BusyCluster(uint64_t seed)
      : random_(seed), on_mcm_(seed % 3 != 0), workloads_(seed % 10 == 0 ? 80 : random_.between(2, 12)) {}

  std::string text() {
    std::string text = fmt::format("duration: 40m\nautoscaler: {{version: {}, ",
                                   pick({"1.19.1", "1.26.0", "1.30.1", "1.36.1"}));
    text += "flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m}}\n";
    text +=
        fmt::format("mcm: {{version: {}}}\nnodeGroups:\n", pick({"0.39.0", "0.55.1", "0.60.0", "0.62.1"}));
    for (int index = 0; index < kGroups; ++index) text += group(index);
    text += "workloads:\n  - {name: agent, kind: DaemonSet, requests: {cpu: 100m}}\n";
    for (int index = 0; index < workloads_; ++index) text += workload(index);
    text += "events:\n";
    for (int index = 0; index < 14; ++index) {
      const int64_t at = random_.between(0, 1500);
      text += fmt::format("  - {{at: {}s, {}}}\n", at, index % 4 == 0 ? fault() : change());
    }
    return text;
  }

 private:
  static constexpr int kGroups = 3;

  const char* pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_.below(choices.size())];
  }

  std::string group(int index) {
    const int64_t size = random_.between(0, 4);
    const int64_t cores = random_.between(2, 6);
    return fmt::format(
        "  - {{name: g{0}, provider: {1}, zone: z{0}, max: 8, size: {2}, bootTime: {{min: 20s, max: 2m}}, "
        "node: {{cpu: {3}, memory: 16Gi{4}}}}}\n",
        index, on_mcm_ ? "mcm" : "aws-asg", size, cores,
        pick({"", "", ", startupTaints: ['new:NoSchedule']", ", taints: ['spot:PreferNoSchedule']"}));
  }

  // Among 80 workloads, each has a shape of its own.
  std::string workload(int index) {
    const int64_t replicas = random_.between(1, workloads_ > 12 ? 2 : 6);
    const int64_t cpu = workloads_ > 12 ? 100 + index : random_.between(1, 4) * 300;
    const char* budget = pick({"", "", ", pdb: {maxUnavailable: 1}"});
    return fmt::format("  - {{name: w{}, replicas: {}, requests: {{cpu: {}m}}{}{}}}\n", index, replicas, cpu,
                       budget, rule());
  }

  std::string rule() {
    const char* topology = pick({"kubernetes.io/hostname", "topology.kubernetes.io/zone"});
    switch (random_.below(8)) {
      case 0:
        return fmt::format(
            ", topologySpreadConstraints: [{{maxSkew: 1, topologyKey: {}, whenUnsatisfiable: "
            "DoNotSchedule}}]",
            topology);
      case 1:
        return fmt::format(
            ", affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: "
            "[{{topologyKey: {}}}]}}}}",
            topology);
      case 2: return pick({", localStorage: true", ", namespace: kube-system", ", kind: StatefulSet"});
      case 3: return ", hpa: {minReplicas: 1, maxReplicas: 9}, load: {cpu: [[0s, 1], [5m, 9], [15m, 0]]}";
      default: return pick({"", "", ", priority: 10", ", priority: 100"});
    }
  }

  std::string change() {
    const std::string workload = fmt::format("workload: w{}", random_.between(0, workloads_ - 1));
    const std::string group = fmt::format("nodeGroup: g{}", random_.below(kGroups));
    switch (random_.below(10)) {
      case 0: return "do: rollout, " + (on_mcm_ ? group : workload);
      case 1: return fmt::format("do: resize, {}, size: {}", group, random_.below(6));
      case 2: return "do: lose-node, " + group;
      case 3: return fmt::format("do: update, {}, pdb: {}", workload, pick({"null", "{maxUnavailable: 0}"}));
      case 4:
        return fmt::format(
            "do: update, {}, annotations: {{cluster-autoscaler.kubernetes.io/safe-to-evict: '{}'}}", workload,
            pick({"true", "false"}));
      default: return fmt::format("do: scale, {}, replicas: {}", workload, random_.below(25));
    }
  }

  std::string fault() {
    const int64_t length = random_.between(1, 300);
    const char* kind = pick({"hang, component", "restart, component", "stale-watch, client",
                             "api-fault, mode: hold, client", "api-fault, mode: lost-reply, client"});
    if (random_.below(5) == 0) {
      return fmt::format("for: {}s, do: cloud-fault, nodeGroup: g0, mode: {}", length,
                         pick({"out-of-capacity", "silent-shortage"}));
    }
    return fmt::format("for: {}s, do: {}: {}", length, kind,
                       on_mcm_ ? pick({"autoscaler", "mcm", "machine-controller"}) : "autoscaler");
  }

  Random random_;
  bool on_mcm_;
  int64_t workloads_;
};

TEST_CASE("skipping work that cannot have changed leaves the digest alone") {
  for (uint64_t seed = 1; seed <= (testing::is_optimised() ? 200 : 10); ++seed) {
    const std::string scenario = BusyCluster(seed).text();
    const char* policy = seed % 4 == 1 ? "intent-ledger" : "stock";
    INFO("seed ", seed, "\n", scenario);
    CHECK(testing::Simulated(scenario, policy, seed).result().digest ==
          testing::Simulated(scenario, policy, seed, true).result().digest);
  }
}

}  // namespace
}  // namespace scalerace
