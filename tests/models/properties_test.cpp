#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>

#include "models/hpa/settings.h"
#include "sim/random.h"
#include "tests/support/build_type.h"
#include "tests/support/simulated.h"

// What must hold of any scenario, tried on random ones.
namespace scalerace {
namespace {

using testing::Simulated;

uint64_t scenarios_to_try() { return testing::is_optimised() ? 150 : 8; }

struct Shape {
  const char* provider = "mcm";
  bool faults = false;  // all over by minute 20
  bool hpa = false;
};

const char* one_of(Random& random, std::initializer_list<const char*> choices) {
  return choices.begin()[random.below(choices.size())];
}

std::string random_fault(Random& random) {
  const char* component = one_of(random, {"autoscaler", "mcm", "machine-controller", "hpa"});
  const int64_t at = random.between(0, 900);
  const std::string timing = fmt::format("at: {}s, for: {}s", at, random.between(1, 300));
  switch (random.below(6)) {
    case 0: return fmt::format("{{{}, do: hang, component: {}}}", timing, component);
    case 1: return fmt::format("{{{}, do: restart, component: {}}}", timing, component);
    case 2: return fmt::format("{{{}, do: stale-watch, client: {}}}", timing, component);
    case 3:
      return fmt::format("{{{}, do: api-fault, client: {}, mode: {}}}", timing, component,
                         one_of(random, {"hold", "reject", "lost-reply"}));
    case 4:
      return fmt::format("{{{}, do: cloud-fault, nodeGroup: g0, mode: {}}}", timing,
                         one_of(random, {"out-of-capacity", "silent-shortage"}));
    default: return fmt::format("{{at: {}s, do: lose-node, nodeGroup: g0, count: 1}}", at);
  }
}

std::string random_workload(Random& random, int index, bool hpa) {
  const int64_t replicas = random.between(1, 8);
  const int64_t cpu = random.between(2, 15) * 100;
  std::string text =
      fmt::format("  - {{name: w{}, replicas: {}, requests: {{cpu: {}m, memory: 1Gi}}", index, replicas, cpu);
  if (random.below(3) == 0) text += ", pdb: {maxUnavailable: 1}";
  if (!hpa) return text + "}\n";
  text += fmt::format(", hpa: {{minReplicas: 2, maxReplicas: 9{}}}, load: {{cpu: [[0s, 1]",
                      one_of(random, {"", ", behavior: {}"}));
  for (int minute = 2; minute < 30; minute += 4)
    text += fmt::format(", [{}m, {}]", minute, random.between(0, 20));
  return text + "]}}\n";
}

std::string random_scenario(uint64_t seed, Shape shape) {
  Random random(seed);
  std::string text = fmt::format("duration: 50m\nautoscaler: {{version: {}, ",
                                 one_of(random, {"1.19.1", "1.26.0", "1.30.1", "1.36.1"}));
  text += "flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m}}\n";
  text += fmt::format("mcm: {{version: {}}}\nnodeGroups:\n",
                      one_of(random, {"0.39.0", "0.55.1", "0.60.0", "0.61.2", "0.62.1"}));
  for (int64_t group = random.between(0, 2); group >= 0; --group) {
    const int64_t cores = random.between(2, 6);
    text += fmt::format(
        "  - {{name: g{}, provider: {}, min: 1, max: 12, size: {}, node: {{cpu: {}, memory: 16Gi}}, "
        "bootTime: {{min: 20s, max: 2m}}}}\n",
        group, shape.provider, random.between(1, 4), cores);
  }
  text += "workloads:\n  - {name: agent, kind: DaemonSet, requests: {cpu: 100m}}\n";
  for (int workload = 0; workload < 3; ++workload)
    text += random_workload(random, workload, shape.hpa && workload == 0);
  text += "events:\n";
  for (int event = 0; event < 6; ++event) {
    const int64_t at = random.between(0, 1200);
    const uint64_t workload = random.below(3);
    text += fmt::format("  - {{at: {}s, do: scale, workload: w{}, replicas: {}}}\n", at, workload,
                        random.between(0, 12));
    if (shape.faults && event % 2 == 0) text += "  - " + random_fault(random) + "\n";
  }
  return text;
}

void for_random_scenarios(Shape shape, const char* policy, void (*check)(const Simulated&)) {
  for (uint64_t seed = 1; seed <= scenarios_to_try(); ++seed) {
    const std::string scenario = random_scenario(seed, shape);
    INFO("seed ", seed, "\n", scenario);
    check(Simulated(scenario, policy, seed));
  }
}

TEST_CASE("intent-ledger violates nothing on a healthy cluster") {
  for (const char* provider : {"mcm", "aws-asg"}) {
    for_random_scenarios({.provider = provider}, "intent-ledger", [](const Simulated& run) {
      for (const Violation& violation : run.result().judgement.violations) MESSAGE(violation.message);
      CHECK(run.result().judgement.violations.empty());
    });
  }
}

TEST_CASE("pods and machines are conserved, whatever the faults") {
  for_random_scenarios({.faults = true}, "intent-ledger", [](const Simulated& run) {
    std::map<WorkloadId, int64_t> pods;
    for (const Record& record : run.all<record::PodChanged>()) {
      const record::PodChanged& pod = *record.as<record::PodChanged>();
      if (pod.change == PodChange::kCreated || pod.change == PodChange::kSettled) ++pods[pod.workload];
      if (pod.change == PodChange::kGone) --pods[pod.workload];
    }
    for (int index = 0; index < 3; ++index)
      CHECK(pods[WorkloadId{index + 1}] == run.last(fmt::format("workloads.w{}.replicas", index)));

    const auto count = [&](MachineChange change) {
      return std::ssize(
          run.all<record::MachineChanged>([&](const auto& machine) { return machine.change == change; }));
    };
    int64_t targets = 0;
    for (const NamedSeries& series : run.result().judgement.series)
      targets += series.name.ends_with(".target") ? series.steps.back().value : 0;
    const int64_t settled = count(MachineChange::kSettled);
    CHECK(settled + count(MachineChange::kCreated) - std::ssize(run.all<record::MachineDeleting>()) ==
          targets);
    CHECK(settled + count(MachineChange::kLaunched) - count(MachineChange::kTerminated) ==
          settled + count(MachineChange::kCreated) - count(MachineChange::kGone));
  });
}

TEST_CASE("an ASG's nodes converge on its desired capacity once faults end") {
  for_random_scenarios({.provider = "aws-asg", .faults = true}, "stock", [](const Simulated& run) {
    CHECK(run.last("nodeGroups.g0.readyNodes") == run.last("nodeGroups.g0.target"));
  });
}

TEST_CASE("a current HPA never writes outside its bounds") {
  for_random_scenarios({.faults = true, .hpa = true}, "stock", [](const Simulated& run) {
    for (const Record& record : run.all<record::ReplicasChanged>()) {
      const int written = record.as<record::ReplicasChanged>()->to;
      if (record.actor == hpa::kActor) CHECK(written == std::clamp(written, 2, 9));
    }
  });
}

}  // namespace
}  // namespace scalerace
