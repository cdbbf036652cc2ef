#include "analysis/explore/random_cluster.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "input/input_error.h"
#include "input/suggest.h"
#include "sim/random.h"

namespace scalerace::explore {
namespace {

constexpr int kCrowd = 80;
constexpr int kLastChange = 1500;  // in seconds

// Each autoscaler with an MCM of its time. The newest come most often.
constexpr std::array<std::pair<const char*, const char*>, 12> kReleases{{{"1.19.1", "0.39.0"},
                                                                         {"1.20.0", "0.44.0"},
                                                                         {"1.26.0", "0.50.0"},
                                                                         {"1.28.0", "0.53.0"},
                                                                         {"1.30.1", "0.55.1"},
                                                                         {"1.30.2", "0.56.1"},
                                                                         {"1.32.2", "0.60.0"},
                                                                         {"1.33.4", "0.61.3"},
                                                                         {"1.35.1", "0.62.1"},
                                                                         {"1.35.1", "0.62.1"},
                                                                         {"1.36.1", "0.62.1"},
                                                                         {"1.36.1", "0.62.1"}}};

// No call has two draws among its arguments, since compilers evaluate those in different orders.
class Generator {
 public:
  Generator(uint64_t seed, ClusterOptions options) : random_(seed), options_(options) {
    const std::string_view usual =
        options_.provider.empty() ? pick({"mcm", "mcm", "aws-asg"}) : options_.provider;
    const bool mixed = options_.provider.empty() && options_.busy && one_in(10);
    for (int64_t groups = random_.between(1, options_.busy ? 4 : 3); groups > 0; --groups)
      providers_.emplace_back(mixed ? pick({"mcm", "aws-asg"}) : usual);
    if (options_.busy) workloads_ = random_.between(1, 6);
    if (options_.crowded) workloads_ = kCrowd;
  }

  std::string text() {
    std::string text =
        fmt::format("duration: {}\n{}nodeGroups:\n", format_duration(options_.duration), controllers());
    for (size_t index = 0; index < providers_.size(); ++index) text += group(index);
    text += "workloads:\n  - {name: agent, kind: DaemonSet, requests: {cpu: 100m}}\n";
    for (int index = 0; index < workloads_; ++index) text += workload(index);
    text += "events:\n";
    for (int64_t events = options_.busy ? random_.between(3, 12) : 8; events > 0; --events) {
      const int64_t at = random_.between(1, kLastChange);
      text += fmt::format("  - {{at: {}s, do: {}}}\n", at, options_.busy ? any_change() : scale(13));
    }
    return text;
  }

 private:
  bool one_in(uint64_t odds) { return random_.below(odds) == 0; }
  const char* pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_.below(choices.size())];
  }
  // One of the choices as a further field of a map, or else nothing.
  std::string sometimes(uint64_t odds, std::initializer_list<const char*> fields) {
    return one_in(odds) ? std::string(", ") + pick(fields) : "";
  }

  std::string controllers() {
    const auto [autoscaler, mcm] = kReleases.at(random_.below(kReleases.size()));
    const std::string flags = autoscaler_flags();
    return fmt::format(
        "autoscaler: {{version: {}, flags: {{{}}}}}\nmcm: {{version: {}, machineControllerFlags: "
        "{{machine-drain-timeout: {}}}}}\n",
        autoscaler, flags, mcm, options_.busy ? pick({"2m", "10m", "2h"}) : "10m");
  }

  std::string autoscaler_flags() {
    std::string flags =
        fmt::format("scale-down-unneeded-time: {}", options_.busy ? pick({"30s", "1m", "3m", "10m"}) : "1m");
    flags += fmt::format(", scale-down-delay-after-add: {}",
                         options_.busy ? pick({"0s", "1m", "3m", "10m"}) : "1m");
    flags += fmt::format(", scale-down-delay-after-delete: {}", pick({"0s", "1m"}));
    flags += sometimes(2, {"balance-similar-node-groups: true"});
    if (!options_.busy) return flags;
    flags += sometimes(2, {"expander: random", "expander: least-waste", "expander: most-pods"});
    flags += sometimes(4, {"max-node-provision-time: 5m", "max-node-provision-time: 10m"});
    flags += sometimes(4, {"scale-down-utilization-threshold: 0.7", "scale-down-utilization-threshold: 0.9"});
    flags += sometimes(4, {"cordon-node-before-terminating: true", "cordon-node-before-terminating: false"});
    flags += sometimes(6, {"max-drain-parallelism: 3"});
    flags += sometimes(8, {"max-nodes-total: 8", "max-nodes-total: 14"});
    flags += sometimes(8, {"enforce-node-group-min-size: true"});
    flags += sometimes(8, {"node-deletion-batcher-interval: 5s"});
    return flags + sometimes(8, {"scale-down-delay-type-local: true"});
  }

  // Groups come in pools of two zones, which are alike unless they draw different sizes.
  std::string group(size_t index) {
    const int64_t min = options_.constrained ? random_.between(0, 2) : 1;
    const int64_t size = min + random_.between(0, 3);
    const int64_t max = options_.constrained ? size + random_.between(1, 8) : 12;
    if (index % 2 == 0 || one_in(2)) cores_ = random_.between(2, 8);
    const int64_t boot = random_.between(20, 120);
    const int64_t deletion = random_.between(1, options_.busy && one_in(4) ? 180 : 60);
    std::string node = fmt::format("cpu: {}, memory: 16Gi, labels: {{pool: p{}}}", cores_, index / 2);
    std::string rollout;
    if (options_.busy)
      node += sometimes(3, {"startupTaints: ['new:NoSchedule']", "taints: ['spot:PreferNoSchedule']"});
    if (options_.busy && providers_[index] == "mcm")
      rollout = sometimes(2, {"maxSurge: 0, maxUnavailable: 1", "maxUnavailable: 1", "maxSurge: 2",
                              "maxSurge: 50%, maxUnavailable: 25%"});
    return fmt::format(
        "  - {{name: g{}, provider: {}, zone: z{}, min: {}, size: {}, max: {}, deleteTime: {}s, "
        "bootTime: {{min: 10s, max: {}s}}, node: {{{}}}{}}}\n",
        index, providers_[index], index % 3, min, size, max, deletion, boot, node, rollout);
  }

  // In a crowd, each workload has requests of its own.
  std::string workload(int index) {
    const int64_t replicas = random_.between(1, options_.crowded ? 2 : 6);
    const int64_t cpu = options_.crowded ? 100 + index : random_.between(1, 6) * 300;
    const std::string budget = options_.busy
                                   ? sometimes(3, {"pdb: {maxUnavailable: 1}", "pdb: {maxUnavailable: 0}",
                                                   "pdb: {minAvailable: 50%}"})
                                   : sometimes(3, {"pdb: {maxUnavailable: 1}"});
    return fmt::format("  - {{name: w{}, replicas: {}, requests: {{cpu: {}m, memory: {}}}{}{}}}\n", index,
                       replicas, cpu, options_.crowded ? "64Mi" : "1Gi", budget,
                       options_.hpa && index == 0 ? hpa() : rule());
  }

  std::string hpa() {
    std::string text = fmt::format(", hpa: {{minReplicas: 2, maxReplicas: 9{}}}, load: {{cpu: [[0s, 1]",
                                   sometimes(2, {"behavior: {}"}));
    for (int minute = 2; minute < 20; minute += 4)
      text += fmt::format(", [{}m, {}]", minute, random_.between(0, 20));
    return text + ", [22m, 0]]}";
  }

  std::string rule() {
    if (!options_.constrained) return "";
    const char* topology = options_.busy ? pick({"kubernetes.io/hostname", "topology.kubernetes.io/zone"})
                                         : "kubernetes.io/hostname";
    switch (random_.below(options_.busy ? 10 : 6)) {
      case 0:
        return sometimes(1, {"nodeSelector: {topology.kubernetes.io/zone: z0}", "nodeSelector: {pool: p0}"});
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
      case 7: return sometimes(1, {"localStorage: true", "namespace: kube-system", "kind: StatefulSet"});
      case 8: return sometimes(1, {"priority: 10", "priority: 100"});
      default: return "";
    }
  }

  std::string any_workload() { return fmt::format("workload: w{}", random_.between(0, workloads_ - 1)); }

  std::string scale(uint64_t below) {
    const std::string workload = any_workload();
    return fmt::format("scale, {}, replicas: {}", workload, random_.below(below));
  }

  std::string any_change() {
    const size_t index = random_.below(providers_.size());
    const std::string group = fmt::format("nodeGroup: g{}", index);
    const std::string workload = any_workload();
    switch (random_.below(14)) {
      case 0: return "rollout, " + workload;
      case 1:
      case 2: return "rollout, " + (providers_[index] == "mcm" ? group : workload);
      case 3:
      case 4: return fmt::format("resize, {}, size: {}", group, random_.below(7));
      case 5: return fmt::format("cordon, {}, for: {}m", group, random_.between(1, 40));
      case 6:
        return fmt::format("update, {}, {}", workload,
                           pick({"pdb: null", "pdb: {maxUnavailable: 0, minAvailable: null}",
                                 "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}",
                                 "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'}"}));
      default: return scale(one_in(2) ? 4 : 20);
    }
  }

  Random random_;
  ClusterOptions options_;
  std::vector<std::string_view> providers_;  // by group
  int64_t workloads_ = 3;
  int64_t cores_ = 0;  // of the last group
};

}  // namespace

std::string parse_provider(const std::string& text) {
  const std::vector<std::string_view> known{"mcm", "aws-asg"};
  if (std::ranges::count(known, text) > 0) return text;
  throw InputError({"--provider"}, "there is no provider " + backticked(text), suggest_name(text, known));
}

std::string random_cluster(uint64_t seed, ClusterOptions options) { return Generator(seed, options).text(); }

}  // namespace scalerace::explore
