#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <set>
#include <string>

#include "running/policy_choice.h"
#include "running/subject.h"
#include "sim/random.h"

namespace scalerace::testing {
namespace {

template <size_t Size>
const char* one_of(Random& random, const std::array<const char*, Size>& choices) {
  return choices.at(random.below(Size));
}

std::string random_group(Random& random, int number, const char* provider) {
  const int64_t min = random.between(0, 2);
  const int64_t size = min + random.between(0, 4);
  const int64_t max = size + random.between(1, 8);
  const int64_t cpu = 2 << random.below(3);
  const int64_t boot = random.between(10, 120);
  const int64_t deletion = random.between(1, 60);
  return fmt::format(
      "- {{name: g{0}, provider: {1}, zone: z{0}, min: {2}, size: {3}, max: {4}, node: {{cpu: {5}, memory: "
      "16Gi}}, "
      "bootTime: {{min: 10s, max: {6}s}}, deleteTime: {7}s}}\n",
      number, provider, min, size, max, cpu, boot, deletion);
}

std::string random_workload(Random& random, int number) {
  constexpr std::array kExtras{
      "",
      "",
      ", pdb: {maxUnavailable: 1}",
      ", nodeSelector: {topology.kubernetes.io/zone: z0}",
      ", affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
      "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: own}}}]}}",
      ", hpa: {maxReplicas: 12}, load: {cpu: [[0s, 1], [7m, 4], [20m, 500m]]}"};
  const int64_t replicas = random.between(1, 6);
  const int64_t cpu = 100 * random.between(2, 18);
  return fmt::format("- {{name: w{}, replicas: {}, requests: {{cpu: {}m, memory: 1Gi}}{}}}\n", number,
                     replicas, cpu, one_of(random, kExtras));
}

// A cluster whose demand moves, and in which nothing fails.
std::string healthy_scenario(uint64_t seed) {
  Random random(seed);
  const char* provider = one_of(random, std::array{"mcm", "mcm", "aws-asg"});
  const char* version = one_of(random, std::array{"1.20.0", "1.30.1", "1.30.7", "1.36.1"});
  const char* delay = one_of(random, std::array{"0s", "1m"});
  const char* balance = one_of(random, std::array{"true", "false"});
  std::string text = fmt::format(
      "duration: 45m\npolicy: intent-ledger\nchecks: {{pending-too-long: {{after: 10m}}, stranded-node: "
      "{{after: 5m}}}}\n"
      "autoscaler: {{version: {}, flags: {{scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m, "
      "scale-down-delay-after-delete: {}, balance-similar-node-groups: {}}}}}\nnodeGroups:\n",
      version, delay, balance);
  for (int group = static_cast<int>(random.below(3)); group >= 0; --group)
    text += random_group(random, group, provider);
  text += "workloads:\n- {name: agent, kind: DaemonSet, requests: {cpu: 100m}}\n";
  const int64_t workloads = random.between(1, 3);
  for (int workload = 0; workload < workloads; ++workload) text += random_workload(random, workload);
  text += "events:\n";
  for (int event = 0; event < 8; ++event) {
    const int64_t at = random.between(1, 1500);
    const int64_t workload = random.between(0, workloads - 1);
    text += fmt::format("- {{at: {}s, do: scale, workload: w{}, replicas: {}}}\n", at, workload,
                        random.between(0, 12));
  }
  return text;
}

// Whatever appears does so once, and changes only between then and its end.
struct Conservation : Observer {
  void on_record(const Record& record) override {
    if (const auto* pod = record.as<record::PodChanged>()) {
      step(pods, pod->pod, pod->change <= PodChange::kCreated, pod->change == PodChange::kGone);
    } else if (const auto* machine = record.as<record::MachineChanged>()) {
      if (machine->change == MachineChange::kForgotten) return;
      step(machines, machine->machine, machine->change <= MachineChange::kCreated,
           machine->change == MachineChange::kGone);
    }
  }

  template <class Key>
  void step(std::set<Key>& alive, Key id, bool begins, bool ends) {
    if (alive.insert(id).second != begins) ++faults;
    if (ends) alive.erase(id);
  }

  std::set<PodId> pods;
  std::set<MachineId> machines;
  int faults = 0;
};

int64_t final_sum(const Judgement& judgement, std::string_view suffix) {
  int64_t sum = 0;
  for (const NamedSeries& series : judgement.series) {
    if (series.name.ends_with(suffix)) sum += series.steps.back().value;
  }
  return sum;
}

TEST_CASE("intent-ledger violates nothing on healthy clusters, and machines and pods are conserved") {
  double deleted = 0;
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    const std::string text = healthy_scenario(seed);
    CAPTURE(seed);
    CAPTURE(text);
    const Subject subject(ScenarioSource::from_text(text), {});
    Conservation alive;
    const Judgement judgement =
        subject.run(PolicyChoice().for_scenario(subject.scenario()), {.seed = seed, .observers = {&alive}})
            .judgement;
    CHECK((judgement.violations.empty() ? "" : judgement.violations.front().message) == "");
    CHECK(alive.faults == 0);
    CHECK(std::ssize(alive.machines) == final_sum(judgement, ".target"));
    CHECK(std::ssize(alive.machines) == final_sum(judgement, ".readyNodes"));
    CHECK(std::ssize(alive.pods) ==
          final_sum(judgement, ".readyPods") + final_sum(judgement, ".pendingPods"));
    CHECK(std::ssize(alive.pods) == final_sum(judgement, ".replicas"));
    deleted += *judgement.metrics[Metric::kMachinesDeleted];
  }
  CHECK(deleted > 100);
}

}  // namespace
}  // namespace scalerace::testing
