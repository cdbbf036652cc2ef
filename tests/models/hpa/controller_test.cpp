#include <doctest/doctest.h>

#include "import/load.h"
#include "models/all/models.h"
#include "models/common/world.h"
#include "models/hpa/settings.h"
#include "running/policy_choice.h"
#include "tests/support/simulated.h"

namespace scalerace::hpa {
namespace {

constexpr WorkloadId kDeclared{0};
constexpr WorkloadId kOther{1};
constexpr const char* kScenario = R"(
duration: 10m
hpa: {firstSync: 5s}
workloads:
  - {name: declared, replicas: 1, hpa: {minReplicas: 2, maxReplicas: 3}}
  - {name: other, replicas: 1}
)";

// A run whose HPA objects a test edits, as another controller would.
struct Running {
  int replicas_at(Time time, WorkloadId workload) {
    queue.run_until(time);
    return world.cluster.workloads.scale(workload).replicas;
  }
  void set_minimum(WorkloadId workload, int min) { hpas.apply(workload, HpaSpec{min, 20}, {}); }

  Scenario scenario = ScenarioSource::from_text(kScenario).scenario();
  Catalog catalog{scenario.groups, scenario.workloads};
  std::unique_ptr<Policy> policy = PolicyChoice().typed("stock").make();
  EventQueue queue;
  Trace trace{queue.now()};
  Environment environment{queue, trace, catalog, *policy, Random(1)};
  World world{scenario, environment, models_in_use(scenario)};
  cluster::Hpas& hpas = world.cluster.hpas;
};

TEST_CASE("an HPA that is created during a run is first synced one period later") {
  Running run;
  CHECK(run.replicas_at(60s, kOther) == 1);
  run.set_minimum(kOther, 4);
  CHECK(run.replicas_at(74s, kOther) == 1);
  CHECK(run.replicas_at(76s, kOther) == 4);
}

TEST_CASE("a change to the spec keeps the status, and waits for the next sync") {
  Running run;
  CHECK(run.hpas.at(kDeclared).status.last_scale_time == kLongAgo);
  CHECK(run.replicas_at(6s, kDeclared) == 2);
  run.set_minimum(kDeclared, 6);
  CHECK(run.hpas.at(kDeclared).status.last_scale_time == 5s);
  CHECK(run.replicas_at(19s, kDeclared) == 2);
  CHECK(run.replicas_at(21s, kDeclared) == 6);
}

TEST_CASE("an HPA may be deleted in the middle of a sync") {
  Running run;
  CHECK(run.replicas_at(5s + 1us, kDeclared) == 1);
  run.hpas.apply(kDeclared, std::nullopt, {});
  CHECK(run.replicas_at(1min, kDeclared) == 2);
  CHECK(run.hpas.size() == 0);
}

TEST_CASE("after a restart the controller syncs an HPA that was created while it was down") {
  Running run;
  run.world.begin(action::Restart{kActor}, {}, {});
  run.set_minimum(kOther, 4);
  CHECK(run.replicas_at(1min, kOther) == 1);
  run.world.end({.kind = EventKind::kRestart, .component = kActor});
  CHECK(run.replicas_at(76s, kOther) == 4);
}

TEST_CASE("update events create, change and delete an HPA") {
  const testing::Simulated run(std::string(kScenario) + R"(events:
  - {at: 1m, do: update, workload: other, hpa: {minReplicas: 3, maxReplicas: 9}}
  - {at: 2m, do: update, workload: other, hpa: {minReplicas: 5}}
  - {at: 3m, do: update, workload: other, hpa: null}
  - {at: 4m, do: scale, workload: other, replicas: 2}
)");
  CHECK(run.values("workloads.other.replicas") == std::vector<int64_t>{1, 3, 5, 2});
}

}  // namespace
}  // namespace scalerace::hpa
