#include "scalerace/simulator.h"

#include <doctest/doctest.h>

#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "docs/library/count_once.h"
#include "tests/support/files.h"

namespace scalerace {
namespace {

using doctest::Contains;

template <class P>
NamedPolicy policy_of(const std::string& name) {
  return {name, [] { return std::make_unique<P>(); }};
}

std::vector<int64_t> values_of(const std::vector<Simulator::Point>& points) {
  std::vector<int64_t> values;
  for (const Simulator::Point& point : points) values.push_back(point.value);
  return values;
}

TEST_CASE("an added policy fixes an incident") {
  Simulator simulator = Simulator::load("double-scale-down");
  simulator.add_policy(policy_of<CountOnce>("count-once"));

  const Simulator::Result broken = simulator.run("naive");
  REQUIRE(!broken.violations.empty());
  CHECK(broken.violations.front().check == "double-scale-down");
  CHECK(broken.violations.front().subject == "z3");
  CHECK(!broken.violations.front().causes.empty());
  CHECK(values_of(broken.series.at("nodeGroups.z3.target")) == std::vector<int64_t>{3, 6, 3, 0});
  CHECK(broken.metrics.at("evictions") == 3);

  const Simulator::Result fixed = simulator.run("naive+count-once", 7);
  CHECK(fixed.violations.empty());
  CHECK(fixed.policy == "naive+count-once");
  CHECK(fixed.seed == 7);
}

TEST_CASE("an example, its file and its text run alike, from any thread") {
  const std::string file = "scenarios/examples/incidents/double-scale-down.yaml";
  const std::vector<std::string> overrides{"seed=5", "duration=2m"};
  const Simulator simulator = Simulator::load("double-scale-down", overrides);
  Simulator::Result other;
  std::thread thread([&] { other = simulator.run(); });
  const Simulator::Result result = simulator.run();
  thread.join();
  CHECK(result.seed == 5);
  CHECK(result.digest == other.digest);
  CHECK(result.digest == Simulator::load(file, overrides).run().digest);
  CHECK(result.digest == Simulator::from_text(testing::read_file(file), overrides).run().digest);
  CHECK(result.digest != simulator.run({}, 6).digest);
}

TEST_CASE("a result tells what was ignored, and has no cost without prices") {
  const Simulator::Result result = Simulator::from_text(
                                       "{duration: 1m, autoscaler: {flags: {cores-total: '0:8'}}, "
                                       "nodeGroups: [{name: a, max: 1, node: {cpu: 2, memory: 8Gi}}]}")
                                       .run();
  CHECK(result.ignored == std::vector<std::string>{"autoscaler.flags.cores-total"});
  CHECK(!result.metrics.contains("cost"));
}

TEST_CASE("bad input is BadInput, with its place and hint") {
  CHECK_THROWS_WITH_AS(Simulator::from_text("duration: 1m\nworkload: []\n"), Contains("scenario.yaml:2: "),
                       BadInput);
  CHECK_THROWS_WITH_AS(Simulator::from_text("version: 2\n"), Contains("version"), BadInput);
  CHECK_THROWS_WITH_AS(Simulator::load("startr"), Contains("`starter`"), BadInput);
  CHECK_THROWS_AS(Simulator::load("starter", {"duration"}), BadInput);
  Simulator simulator = Simulator::load("starter");
  simulator.add_policy(policy_of<CountOnce>("count-once"));
  CHECK_THROWS_WITH_AS(simulator.run("countonce"), Contains("Did you mean `count-once`?"), BadInput);
}

TEST_CASE("a policy needs a name that --policy can hold, and that no other policy has") {
  Simulator simulator = Simulator::load("double-scale-down");
  for (const char* name : {"", "a+b", "exec:a", "candidate", "naive"}) {
    CHECK_THROWS_AS(simulator.add_policy(policy_of<Policy>(name)), std::invalid_argument);
  }
  CHECK_THROWS_AS(simulator.add_policy({"empty", nullptr}), std::invalid_argument);
  simulator.add_policy(policy_of<CountOnce>("mine"));
  CHECK_THROWS_AS(simulator.add_policy(policy_of<Policy>("mine")), std::invalid_argument);
}

TEST_CASE("a policy learns the time, the names and the restarts") {
  struct Listener : Policy {
    explicit Listener(std::string& told) : heard(&told) {}
    void begin(const RunContext& context) override { run = &context; }
    void restarted(Component component) override {
      CHECK(component == Component::kMcm);
      *heard = std::string(run->scenario()) + " " + std::to_string(run->seed()) + " " +
               std::to_string(run->now().count()) + " " + run->name(WorkloadId::at(0)) + " " +
               run->name(GroupId::at(0)) + " " + run->name(GroupId::at(0), MachineId::at(0));
    }

    std::string* heard;
    const RunContext* run = nullptr;
  };
  std::string heard;
  Simulator simulator =
      Simulator::load("starter", {"duration=1m", "events=[{at: 9s, do: restart, component: mcm}]"});
  simulator.add_policy({"listener", [&] { return std::make_unique<Listener>(heard); }});
  simulator.run("naive+listener", 3);
  CHECK(heard == "starter 3 9000000 web workers workers-m1");
}

// Each of these answers one question in a way that the models could not handle.
struct NoLedger : Policy {
  std::optional<RemovalProtocol> removal_protocol() override { return RemovalProtocol{.live_reads = true}; }
};
struct RaisesCount : Policy {
  std::optional<RemovalAnswer> removal(const RemovalQuestion& question) override {
    return RemovalAnswer{question.replicas + 1};
  }
};
struct RecordsStranger : Policy {
  std::optional<RemovalAnswer> removal(const RemovalQuestion& /*question*/) override {
    return RemovalAnswer{0, {MachineId{9999}}};
  }
};
struct NegativeUpcoming : Policy {
  std::optional<int> upcoming(const UpcomingQuestion& /*question*/) override { return -1; }
};
struct ManyExisting : Policy {
  std::optional<int> existing_nodes(const ShrinkQuestion& /*question*/) override { return 9999; }
};
struct AboveMaximum : Policy {
  std::optional<int> bound_replicas(const HpaBoundsQuestion& question) override {
    return question.max_replicas + 1;
  }
};
struct NoSuchGroup : Policy {
  std::optional<GroupId> expand(const ExpansionQuestion& /*question*/) override { return GroupId{99}; }
};
struct NoVictims : Policy {
  std::optional<std::vector<MachineId>> victims(const VictimsQuestion& /*question*/) override {
    return std::vector<MachineId>();
  }
};
struct Throws : Policy {
  std::optional<bool> starts_cooldown(const CooldownQuestion& /*question*/) override {
    throw std::out_of_range("oh");
  }
};

void check_is_refused(const NamedPolicy& policy, const char* message) {
  Simulator simulator = Simulator::load("tests/running/exec/every-decision.yaml");
  simulator.add_policy(policy);
  CHECK_THROWS_WITH_AS(simulator.run(policy.name), Contains(message), BadInput);
}

TEST_CASE("a wrong answer or an exception is refused by name") {
  check_is_refused(policy_of<NoLedger>("p"), "policy p: `removal_protocol` gave");
  check_is_refused(policy_of<RaisesCount>("p"), "`removal` gave");
  check_is_refused(policy_of<RecordsStranger>("p"), "`record` must name only machines");
  check_is_refused(policy_of<NegativeUpcoming>("p"), "`upcoming` gave -1, at ");
  check_is_refused(policy_of<ManyExisting>("p"), "`existing_nodes` gave 9999");
  check_is_refused(policy_of<AboveMaximum>("p"), "`bound_replicas` gave");
  check_is_refused(policy_of<NoSuchGroup>("p"), "`expand` gave");
  check_is_refused(policy_of<NoVictims>("p"), "`victims` gave");
  check_is_refused(policy_of<Throws>("p"), "`starts_cooldown` threw `oh`");
  check_is_refused({"p", [] { return nullptr; }}, "a policy, not null");
}

}  // namespace
}  // namespace scalerace
