#include <doctest/doctest.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "models/all/models.h"
#include "models/objects/questions.h"
#include "policies/decisions.h"
#include "policies/registry.h"
#include "tests/support/files.h"

namespace scalerace::policies {
namespace {

std::unique_ptr<Policy> named(std::string_view name) {
  const auto found = std::ranges::find(built_in(), name, &BuiltIn::name);
  REQUIRE(found != built_in().end());
  return found->make();
}

// A request for machines 1, 2 and 3.
RemovalQuestion removal_of_three(int replicas, int min, std::vector<MachineId> recorded = {}) {
  return {.replicas = replicas,
          .min = min,
          .recorded = std::move(recorded),
          .machines = {{MachineId{1}}, {MachineId{2}}, {MachineId{3}}}};
}

// Three nodes are leaving, and three more have been requested.
constexpr UpcomingQuestion kDownThenUp{.target = 6, .ready = 6, .departing = 3};

struct SpikeRun final : RunContext {
  std::string_view scenario() const override { return "spike"; }
  uint64_t seed() const override { return 1; }
  Time now() const override { return {}; }
  std::string name(GroupId /*group*/) const override { return {}; }
  std::string name(WorkloadId /*workload*/) const override { return {}; }
  std::string name(GroupId /*group*/, MachineId /*machine*/) const override { return {}; }
};

class Listener : public Policy {
 public:
  explicit Listener(std::vector<std::string>& heard) : heard_(heard) {}
  void begin(const RunContext& run) override { heard_.emplace_back(run.scenario()); }
  void restarted(Component component) override {
    heard_.emplace_back(
        std::ranges::find(all_components(), component, [](Actor actor) { return actor->component; })[0]
            ->name);
  }

 private:
  std::vector<std::string>& heard_;
};

TEST_CASE("every built-in policy has a name of its own, and is documented") {
  const std::string page = testing::read_file("docs/policies.md");
  for (const BuiltIn& policy : built_in()) {
    CHECK(std::ranges::count(built_in(), policy.name, &BuiltIn::name) == 1);
    CHECK(page.find("| `" + std::string(policy.name) + "` |") != std::string::npos);
  }
}

TEST_CASE("the ledger lowers the count once for each machine") {
  const auto ledger = named("intent-ledger");
  const RemovalAnswer first = ledger->removal(removal_of_three(6, 0)).value();
  CHECK(first.replicas == 3);
  CHECK(first.record == std::vector<MachineId>{{1}, {2}, {3}});

  const RemovalAnswer again = ledger->removal(removal_of_three(3, 0, first.record)).value();
  CHECK(again.replicas == 3);
  CHECK(again.record.empty());
}

TEST_CASE("the ledger records only as many as the minimum allows") {
  const auto ledger = named("intent-ledger");
  const RemovalAnswer partly = ledger->removal(removal_of_three(4, 3, {MachineId{1}})).value();
  CHECK(partly.replicas == 3);
  CHECK(partly.record == std::vector{MachineId{2}});
  CHECK(ledger->removal(removal_of_three(1, 3)).value().replicas == 1);
}

TEST_CASE("the naive policy counts departing nodes as capacity, and the ledger does not") {
  CHECK(named("naive")->upcoming(kDownThenUp) == 0);
  UpcomingQuestion recorded = kDownThenUp;
  recorded.awaited = 3;
  CHECK(named("intent-ledger")->upcoming(recorded) == 3);
  CHECK(named("intent-ledger")->upcoming({.target = 2, .ready = 5}) == 0);
  CHECK(named("stock")->upcoming(kDownThenUp) == std::nullopt);
}

TEST_CASE("only the ledger stops waiting for a machine whose creation failed") {
  constexpr UpcomingQuestion kOneFailed{.target = 4, .ready = 2, .failed = 1, .expected = 2};
  CHECK(named("intent-ledger")->upcoming(kOneFailed) == 1);
  CHECK(named("naive")->upcoming(kOneFailed) == 2);
}

TEST_CASE(
    "without a recorded scale-up, the ledger waits for no more nodes than the release, or than can come") {
  CHECK(named("intent-ledger")->upcoming({.target = 4, .ready = 2, .expected = 0}) == 0);
  CHECK(named("intent-ledger")->upcoming({.target = 4, .ready = 2, .withheld = 1, .expected = 2}) == 1);
}

TEST_CASE("every layer is told of a write") {
  struct Counter : Policy {
    explicit Counter(int& count) : writes(&count) {}
    void written(const TargetWritten& /*write*/) override { ++*writes; }
    int* writes;
  };
  int writes = 0;
  policies::layer(std::make_unique<Counter>(writes), std::make_unique<Counter>(writes))->written({});
  CHECK(writes == 2);
}

TEST_CASE("every decision is documented") {
  const std::string page = testing::read_file("docs/policy-protocol.md");
  for (const std::string_view name : kDecisionNames)
    CHECK(page.find("| `" + std::string(name) + "` |") != std::string::npos);
}

TEST_CASE("the validator accepts an answer up to its bounds, and no further") {
  CHECK_FALSE(validate(kDownThenUp, std::nullopt));
  CHECK_FALSE(validate(kDownThenUp, 6));
  CHECK(validate(kDownThenUp, 7) == "It must be a whole number from 0 to 6.");

  const RemovalQuestion question = removal_of_three(6, 0, {MachineId{1}});
  CHECK_FALSE(validate(question, RemovalAnswer{4, {{2}, {3}}}));
  CHECK(validate(question, RemovalAnswer{7}));
  CHECK(validate(question, RemovalAnswer{5, {MachineId{1}}}));
  CHECK(validate(question, RemovalAnswer{5, {MachineId{4}}}));
  CHECK(validate(question, RemovalAnswer{4, {{2}, {2}}}));
}

TEST_CASE("each small fix differs from the naive answer") {
  const auto naive = named("naive");
  CHECK(naive->starts_cooldown({}) == false);
  CHECK(named("cooldown-on-start")->starts_cooldown({}) == true);

  const ShrinkQuestion shrink{.instances = 2, .placeholders = 3, .unfulfillable = 3};
  CHECK(naive->existing_nodes(shrink) == 5);
  CHECK(named("skip-placeholders")->existing_nodes(shrink) == 2);

  CHECK(naive->expected_to_register({.has_status = false}) == false);
  CHECK(named("count-unregistered")->expected_to_register({.has_status = false}) == true);
  CHECK(named("count-unregistered")->expected_to_register({.has_status = true}) == std::nullopt);

  const HpaBoundsQuestion idle{.recommendation = 0, .current = 3, .min_replicas = 3, .max_replicas = 9};
  CHECK(naive->bound_replicas(idle) == 1);
  CHECK(named("clamp-to-min")->bound_replicas(idle) == 3);
}

TEST_CASE("the upper layer answers first, and the lower one what is left") {
  const auto fixed = layer(named("naive"), named("cooldown-on-start"));
  CHECK(fixed->starts_cooldown({}) == true);
  CHECK(fixed->upcoming(kDownThenUp) == 0);
  CHECK(fixed->victims({}) == std::nullopt);
  CHECK(layer(named("cooldown-on-start"), named("naive"))->starts_cooldown({}) == false);
}

TEST_CASE("a removal protocol that is overridden takes its answers with it") {
  const auto undone = layer(named("intent-ledger"), named("naive"));
  CHECK_FALSE(undone->removal_protocol().value().ledger);
  CHECK_FALSE(undone->removal(removal_of_three(6, 0)).has_value());
  CHECK(layer(named("intent-ledger"), named("clamp-to-min"))->removal(removal_of_three(6, 0)).has_value());
}

TEST_CASE("every layer hears of the run and of restarts") {
  std::vector<std::string> heard;
  const auto layered =
      layer(layer(std::make_unique<Listener>(heard), named("naive")), std::make_unique<Listener>(heard));
  layered->begin(SpikeRun());
  layered->restarted(Component::kMcm);
  CHECK(heard == std::vector<std::string>{"spike", "spike", "mcm", "mcm"});
}

}  // namespace
}  // namespace scalerace::policies
