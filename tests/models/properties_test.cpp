#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>
#include <set>

#include "models/hpa/decisions.h"
#include "models/hpa/settings.h"
#include "tests/support/build_type.h"
#include "tests/support/random_scenario.h"
#include "tests/support/simulated.h"

// What must hold of any scenario, tried on random ones.
namespace scalerace {
namespace {

using testing::Simulated;

uint64_t scenarios_to_try() { return testing::is_optimised() ? 150 : 8; }

using explore::random_cluster;
using testing::random_cluster_with_faults;

void for_each_of(const auto& generate, explore::ClusterOptions options, const char* policy,
                 const auto& check) {
  for (uint64_t seed = 1; seed <= scenarios_to_try(); ++seed) {
    const std::string scenario = generate(seed, options);
    INFO("seed ", seed, "\n", scenario);
    check(Simulated(scenario, policy, seed));
  }
}

TEST_CASE("intent-ledger violates nothing on a healthy cluster") {
  for (const char* provider : {"mcm", "aws-asg"}) {
    for_each_of(random_cluster, {.provider = provider}, "intent-ledger", [](const Simulated& run) {
      for (const Violation& violation : run.result().judgement.violations) MESSAGE(violation.message);
      CHECK(run.result().judgement.violations.empty());
    });
  }
}

TEST_CASE("pods and machines are conserved, whatever the faults") {
  for_each_of(random_cluster_with_faults, {.provider = "mcm"}, "intent-ledger", [](const Simulated& run) {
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
  for_each_of(random_cluster_with_faults, {.provider = "aws-asg"}, "stock", [](const Simulated& run) {
    CHECK(run.last("nodeGroups.g0.readyNodes") == run.last("nodeGroups.g0.target"));
  });
}

TEST_CASE("a current HPA writes up to its bounds and never outside them, though its metric asks for more") {
  std::set<int> recommended;
  std::set<int> written;
  for_each_of(random_cluster_with_faults, {.hpa = true}, "stock", [&](const Simulated& run) {
    for (const Record& record : run.all<hpa::HpaSynced>(hpa::read_metrics))
      recommended.insert(record.as<hpa::HpaSynced>()->recommended);
    for (const Record& record : run.all<record::ReplicasChanged>()) {
      if (record.actor != hpa::kActor) continue;
      const int replicas = record.as<record::ReplicasChanged>()->to;
      CHECK(replicas == std::clamp(replicas, 2, 9));
      written.insert(replicas);
    }
  });
  CHECK(written.contains(2));
  CHECK(written.contains(9));
  REQUIRE_FALSE(recommended.empty());
  CHECK(*recommended.begin() < 2);
  CHECK(*recommended.rbegin() > 9);
}

}  // namespace
}  // namespace scalerace
