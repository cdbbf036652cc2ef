// Every name of the installed headers, used as a program written for release 0.1.0 may use it. Add to this
// file, but change nothing in it: if it stops compiling, so do such programs.
#include <doctest/doctest.h>

#include <algorithm>
#include <type_traits>

#include "scalerace/command_line.h"
#include "scalerace/policy.h"
#include "scalerace/simulator.h"
#include "scalerace/values.h"

namespace {

using namespace scalerace;
using Machines = std::vector<MachineId>;
using Texts = std::vector<std::string>;

template <class Type, class Owner>
constexpr bool has(Type Owner::* /*member*/) {
  return true;
}

static_assert(std::is_same_v<Time, std::chrono::microseconds>);
static_assert(GroupId::at(1).valid() && WorkloadId::at(1).index() == 1 && MachineId{1}.value == 1 &&
              MachineId{1} < MachineId{2});
static_assert(std::is_base_of_v<std::runtime_error, BadInput>);

// A program may have a `case` for each of these, so no two may become the same value.
template <class Enum>
constexpr bool are_distinct(std::initializer_list<Enum> values) {
  return std::ranges::all_of(values, [&](Enum value) { return std::ranges::count(values, value) == 1; });
}
static_assert(are_distinct({Component::kAutoscaler, Component::kMcm, Component::kMachineController,
                            Component::kHpa}));
static_assert(are_distinct({MachinePhase::kTerminating, MachinePhase::kNew, MachinePhase::kFailed,
                            MachinePhase::kCrashLoopBackOff, MachinePhase::kUnknown, MachinePhase::kPending,
                            MachinePhase::kRunning}));

static_assert(has<MachineId>(&MachineView::id) && has<MachinePhase>(&MachineView::phase) &&
              has<bool>(&MachineView::deleting) && has<bool>(&MachineView::marked) &&
              has<Time>(&MachineView::created));
static_assert(has<GroupId>(&RemovalQuestion::group) && has<int>(&RemovalQuestion::replicas) &&
              has<int>(&RemovalQuestion::min) && has<int>(&RemovalQuestion::attempt) &&
              has<Machines>(&RemovalQuestion::recorded) &&
              has<std::vector<MachineView>>(&RemovalQuestion::machines));
static_assert(has<GroupId>(&UpcomingQuestion::group) && has<int>(&UpcomingQuestion::target) &&
              has<int>(&UpcomingQuestion::ready) && has<int>(&UpcomingQuestion::unready) &&
              has<int>(&UpcomingQuestion::long_unregistered) && has<int>(&UpcomingQuestion::departing));
static_assert(has<int>(&UpcomingQuestion::failed));
static_assert(has<bool>(&CooldownQuestion::drains));
static_assert(has<GroupId>(&ShrinkQuestion::group) && has<int>(&ShrinkQuestion::instances) &&
              has<int>(&ShrinkQuestion::placeholders) && has<int>(&ShrinkQuestion::unfulfillable));
static_assert(has<GroupId>(&MissingInstanceQuestion::group) &&
              has<bool>(&MissingInstanceQuestion::has_status) &&
              has<bool>(&MissingInstanceQuestion::errored));
static_assert(has<WorkloadId>(&HpaBoundsQuestion::workload) && has<int>(&HpaBoundsQuestion::recommendation) &&
              has<int>(&HpaBoundsQuestion::current) && has<int>(&HpaBoundsQuestion::min_replicas) &&
              has<int>(&HpaBoundsQuestion::max_replicas));
static_assert(has<std::vector<ExpansionOption>>(&ExpansionQuestion::options) &&
              has<GroupId>(&ExpansionOption::group) && has<int>(&ExpansionOption::nodes) &&
              has<int>(&ExpansionOption::pods) && has<double>(&ExpansionOption::waste));
static_assert(has<GroupId>(&VictimsQuestion::group) && has<int>(&VictimsQuestion::count) &&
              has<std::vector<MachineView>>(&VictimsQuestion::machines));

using Cause = Simulator::Cause;
using Point = Simulator::Point;
using Result = Simulator::Result;
using Violation = Simulator::Violation;
static_assert(has<Time>(&Cause::at) && has<std::string>(&Cause::actor) && has<std::string>(&Cause::message));
static_assert(has<Time>(&Point::at) && has<int64_t>(&Point::value));
static_assert(has<std::string>(&Violation::check) && has<Time>(&Violation::at) &&
              has<std::string>(&Violation::subject) && has<std::string>(&Violation::message) &&
              has<std::vector<Cause>>(&Violation::causes));
static_assert(has<std::string>(&Result::scenario) && has<std::string>(&Result::policy) &&
              has<uint64_t>(&Result::seed) && has<std::string>(&Result::digest) &&
              has<std::vector<Violation>>(&Result::violations) &&
              has<std::map<std::string, std::vector<Point>>>(&Result::series) &&
              has<std::map<std::string, double>>(&Result::metrics) && has<Texts>(&Result::assumptions) &&
              has<Texts>(&Result::ignored) && has<Texts>(&Result::warnings));

static_assert(requires(const RunContext& run, char** argv, NamedPolicy policy) {
  std::string_view(run.scenario());
  uint64_t{run.seed()};
  Time(run.now());
  run.name(GroupId()) + run.name(WorkloadId()) + run.name(GroupId(), MachineId());
  int{run_command_line(1, argv)};
  int{run_command_line(1, argv, {policy})};
  Simulator::load("starter").run();
  Simulator::load("starter", Texts()).run("naive");
  Simulator::from_text("");
});

class OverridesAll : public Policy {
 public:
  void begin(const RunContext& /*run*/) override {}
  void restarted(Component /*component*/) override {}
  std::optional<RemovalProtocol> removal_protocol() override {
    return RemovalProtocol{.ledger = true,
                           .live_reads = true,
                           .keep_until_gone = true,
                           .remove_recorded = true,
                           .record_own_removals = true,
                           .lift_stray_taints = true};
  }
  std::optional<bool> upcoming_reads_live() override { return {}; }
  std::optional<RemovalAnswer> removal(const RemovalQuestion& question) override {
    return RemovalAnswer{.replicas = question.replicas, .record = Machines()};
  }
  std::optional<int> upcoming(const UpcomingQuestion& /*question*/) override { return {}; }
  std::optional<bool> starts_cooldown(const CooldownQuestion& /*question*/) override { return {}; }
  std::optional<int> existing_nodes(const ShrinkQuestion& /*question*/) override { return {}; }
  std::optional<bool> expected_to_register(const MissingInstanceQuestion& /*question*/) override {
    return {};
  }
  std::optional<int> bound_replicas(const HpaBoundsQuestion& /*question*/) override { return {}; }
  std::optional<GroupId> expand(const ExpansionQuestion& /*question*/) override { return {}; }
  std::optional<Machines> victims(const VictimsQuestion& /*question*/) override { return {}; }
};

TEST_CASE("a program written for release 0.1.0 runs") {
  Simulator simulator = Simulator::from_text("workloads: [{name: web, replicas: 2}]", Texts{"duration=1m"});
  const PolicyFactory make = [] { return std::make_unique<OverridesAll>(); };
  simulator.add_policy(NamedPolicy{.name = "mine", .make = make});
  const Result result = simulator.run("mine", 2);
  CHECK(result.series.at("workloads.web.readyPods").back().value == 2);
  CHECK(result.digest.size() == 16);
}

}  // namespace
