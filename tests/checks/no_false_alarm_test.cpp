#include <doctest/doctest.h>

#include <set>
#include <string>

#include "analysis/explore/random_cluster.h"
#include "running/policy_choice.h"
#include "running/subject.h"

namespace scalerace::testing {
namespace {

constexpr std::string_view kSettings =
    "policy: intent-ledger\nchecks: {pending-too-long: {after: 10m}, stranded-node: {after: 5m}}\n";

// Whatever appears does so once, and changes only between then and its end.
struct Conservation : Observer {
  void on_record(const Record& record) override {
    if (const auto* pod = record.as<record::PodChanged>()) {
      step(pods, pod->pod, is_any(pod->change, PodChange::kSettled, PodChange::kCreated),
           pod->change == PodChange::kGone);
    } else if (const auto* machine = record.as<record::MachineChanged>()) {
      if (machine->change == MachineChange::kForgotten) return;
      step(machines, machine->machine,
           is_any(machine->change, MachineChange::kSettled, MachineChange::kCreated),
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
    const std::string text = explore::random_cluster(seed, {.constrained = true}).append(kSettings);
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
