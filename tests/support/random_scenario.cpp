#include "tests/support/random_scenario.h"

#include <fmt/core.h>

#include "sim/random.h"

namespace scalerace::testing {
namespace {

// No call has two draws among its arguments, since compilers evaluate those in different orders.
class Generator {
 public:
  Generator(uint64_t seed, ScenarioOptions options) : random_(seed), options_(options) {
    if (options_.provider.empty()) options_.provider = pick({"mcm", "mcm", "aws-asg"});
    if (options_.busy) workloads_ = seed % 10 == 0 ? kManyWorkloads : random_.between(2, 12);
    groups_ = options_.busy ? 3 : random_.between(1, 3);
  }

  std::string text() {
    std::string text = "duration: 50m\n" + controllers() + "nodeGroups:\n";
    for (int index = 0; index < groups_; ++index) text += group(index);
    text += "workloads:\n  - {name: agent, kind: DaemonSet, requests: {cpu: 100m}}\n";
    for (int index = 0; index < workloads_; ++index) text += workload(index);
    text += "events:\n";
    for (int index = 0; index < (options_.busy ? 10 : 8); ++index) text += event(1500, change());
    for (int index = 0; options_.faults && index < 4; ++index) text += event(900, fault());
    return text;
  }

 private:
  static constexpr int kManyWorkloads = 80;

  const char* pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_.below(choices.size())];
  }
  bool on_mcm() const { return options_.provider == "mcm"; }

  std::string controllers() {
    const char* version = pick({"1.19.1", "1.20.0", "1.26.0", "1.30.1", "1.30.7", "1.36.1"});
    const char* delay = pick({"0s", "1m"});
    const char* balance = pick({"true", "false"});
    return fmt::format(
        "autoscaler: {{version: {}, flags: {{scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m, "
        "scale-down-delay-after-delete: {}, balance-similar-node-groups: {}}}}}\nmcm: {{version: {}, "
        "machineControllerFlags: {{machine-drain-timeout: 10m}}}}\n",
        version, delay, balance, pick({"0.39.0", "0.55.1", "0.60.0", "0.61.2", "0.62.1"}));
  }

  std::string group(int index) {
    const int64_t min = options_.constrained ? random_.between(0, 2) : 1;
    const int64_t size = min + random_.between(0, 3);
    const int64_t max = options_.constrained ? size + random_.between(1, 8) : 12;
    const int64_t cores = random_.between(2, 8);
    const int64_t boot = random_.between(20, 120);
    const int64_t deletion = random_.between(1, 60);
    const char* taints =
        pick({"", "", ", startupTaints: ['new:NoSchedule']", ", taints: ['spot:PreferNoSchedule']"});
    return fmt::format(
        "  - {{name: g{0}, provider: {1}, zone: z{0}, min: {2}, size: {3}, max: {4}, deleteTime: {5}s, "
        "bootTime: {{min: 10s, max: {6}s}}, node: {{cpu: {7}, memory: 16Gi{8}}}}}\n",
        index, options_.provider, min, size, max, deletion, boot, cores, options_.busy ? taints : "");
  }

  // Among many workloads, each has requests of its own.
  std::string workload(int index) {
    const bool many = workloads_ == kManyWorkloads;
    const int64_t replicas = random_.between(1, many ? 2 : 6);
    const int64_t cpu = many ? 100 + index : random_.between(1, 6) * 300;
    const char* budget = pick({"", "", ", pdb: {maxUnavailable: 1}"});
    return fmt::format("  - {{name: w{}, replicas: {}, requests: {{cpu: {}m, memory: {}}}{}{}}}\n", index,
                       replicas, cpu, many ? "64Mi" : "1Gi", budget,
                       options_.hpa && index == 0 ? hpa() : rule());
  }

  std::string hpa() {
    std::string text = fmt::format(", hpa: {{minReplicas: 2, maxReplicas: 9{}}}, load: {{cpu: [[0s, 1]",
                                   pick({"", ", behavior: {}"}));
    for (int minute = 2; minute < 20; minute += 4)
      text += fmt::format(", [{}m, {}]", minute, random_.between(0, 20));
    return text + ", [22m, 0]]}";
  }

  std::string rule() {
    if (!options_.constrained) return "";
    const char* topology = options_.busy ? pick({"kubernetes.io/hostname", "topology.kubernetes.io/zone"})
                                         : "kubernetes.io/hostname";
    switch (random_.below(options_.busy ? 9 : 6)) {
      case 0: return ", nodeSelector: {topology.kubernetes.io/zone: z0}";
      case 1:
        return fmt::format(
            ", affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: "
            "[{{topologyKey: {}}}]}}}}",
            topology);
      case 2: return hpa();
      case 6:
        return fmt::format(
            ", topologySpreadConstraints: [{{maxSkew: 1, topologyKey: {}, whenUnsatisfiable: "
            "DoNotSchedule}}]",
            topology);
      case 7: return pick({", localStorage: true", ", namespace: kube-system", ", kind: StatefulSet"});
      case 8: return pick({", priority: 10", ", priority: 100"});
      default: return "";
    }
  }

  std::string event(int latest, const std::string& what) {
    return fmt::format("  - {{at: {}s, {}}}\n", random_.between(1, latest), what);
  }

  std::string change() {
    const std::string workload = fmt::format("workload: w{}", random_.between(0, workloads_ - 1));
    const std::string group = fmt::format("nodeGroup: g{}", random_.between(0, groups_ - 1));
    if (!options_.busy) return fmt::format("do: scale, {}, replicas: {}", workload, random_.below(13));
    switch (random_.below(10)) {
      case 0: return "do: rollout, " + (on_mcm() ? group : workload);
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
    const char* component = on_mcm() ? pick({"autoscaler", "mcm", "machine-controller"}) : "autoscaler";
    if (options_.hpa && random_.below(2) == 0) component = "hpa";
    const std::string start = fmt::format("for: {}s, do: ", random_.between(1, 300));
    switch (random_.below(7)) {
      case 0: return start + "hang, component: " + component;
      case 1: return start + "restart, component: " + component;
      case 2: return start + "stale-watch, client: " + component;
      case 3:
        return start + "cloud-fault, nodeGroup: g0, mode: " + pick({"out-of-capacity", "silent-shortage"});
      case 4: return "do: lose-node, nodeGroup: g0";
      default:
        return start + "api-fault, client: " + component +
               ", mode: " + pick({"hold", "reject", "lost-reply"});
    }
  }

  Random random_;
  ScenarioOptions options_;
  int64_t groups_ = 0;
  int64_t workloads_ = 3;
};

}  // namespace

std::string random_scenario(uint64_t seed, ScenarioOptions options) {
  return Generator(seed, options).text();
}

}  // namespace scalerace::testing
