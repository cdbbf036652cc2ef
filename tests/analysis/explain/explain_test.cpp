#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/explain/answers.h"
#include "analysis/explain/explanation.h"
#include "analysis/explain/focus.h"
#include "models/mcm/decisions.h"
#include "models/mcm/settings.h"
#include "running/policy_choice.h"

namespace scalerace::explain {
namespace {

using Sets = std::vector<Override>;

Subject stuck(const Sets& sets = {}) {
  return Subject({.scenario = "docs/samples/stuck.yaml", .overrides = sets});
}

Explanation ask(const Subject& subject, const Question& question) {
  return explain(subject, PolicyChoice().for_scenario(subject.scenario()), 1, question);
}

Reason reason_called(const Explanation& explanation, const std::string& rule) {
  std::string rules;
  for (const Answer& answer : explanation.answers) {
    for (const Reason& reason : answer.reasons) {
      if (reason.rule == rule) return reason;
      rules += " " + reason.rule;
    }
  }
  FAIL("no reason is ", rule, "; there are", rules);
  return {};
}

std::string first_setting(const Explanation& explanation, const std::string& rule) {
  const SettingValue setting = reason_called(explanation, rule).settings.at(0);
  return setting.name + "=" + setting.value;
}

TEST_CASE("a blocked node gets the rule, its setting, and when the block really ended") {
  const Explanation explanation = ask(stuck(), {.at = "5m", .node = "general-m1"});
  CHECK(explanation.answers.at(0).summary == "general-m1 is kept by a disruption budget");
  CHECK(first_setting(explanation, "disruption-budget") == "workloads.etcd.pdb.minAvailable=3");
  // The budget is eased at 12m, and the node is looked at again within five minutes.
  const Reason reason = reason_called(explanation, "disruption-budget");
  CHECK(reason.ended > 12min);
  CHECK(reason.ended < 17min + 30s);
}

TEST_CASE("an unneeded node gets its timer, the cooldown, and its removal") {
  const Explanation explanation = ask(stuck({{"workloads.etcd.pdb", "null"},
                                             {"events.2.pdb", "null"},
                                             {"nodeGroups.general.flags.scale-down-unneeded-time", "7m"}}),
                                      {.at = "3m", .node = "general"});
  CHECK(first_setting(explanation, "unneeded") == "--scale-down-unneeded-time=7m");
  CHECK(first_setting(explanation, "after-add") == "--scale-down-delay-after-add=10m");
  const Reason unneeded = reason_called(explanation, "unneeded");
  CHECK(unneeded.timer == *unneeded.since + 7min);
  const auto removed = std::ranges::find_if(explanation.answers,
                                            [](const Answer& answer) { return answer.outcome.has_value(); });
  REQUIRE(removed != explanation.answers.end());
  CHECK(removed->outcome->record.at > reason_called(explanation, "after-add").timer);
}

TEST_CASE("each rule that keeps a node names its own setting") {
  const auto setting = [](const Sets& sets, const std::string& rule) {
    return first_setting(ask(stuck(sets), {.at = "5m", .node = "general"}), rule);
  };
  CHECK(setting({{"nodeGroups.general.min", "3"}}, "at-minimum") == "nodeGroups.general.min=3");
  CHECK(setting({{"workloads.etcd.requests.cpu", "3"}}, "utilized") ==
        "--scale-down-utilization-threshold=0.5");
  CHECK(setting({{"workloads.etcd.localStorage", "true"}}, "local-storage") ==
        "--skip-nodes-with-local-storage=true");
  CHECK(setting({{"nodeGroups.general.autoscaled", "false"}}, "not-autoscaled") ==
        "nodeGroups.general.autoscaled=false");
}

TEST_CASE("a pending pod gets the back-off, and when it was scheduled") {
  const Explanation explanation = ask(stuck(), {.pod = "trainer"});
  CHECK(explanation.why_then == "the middle of the longest wait");
  CHECK(reason_called(explanation, "unschedulable").message ==
        "no node is available: 3 nodes not matching its node selector or affinity");
  CHECK(first_setting(explanation, "backed-off") == "--initial-node-group-backoff-duration=5m");
  const Reason backoff = reason_called(explanation, "backed-off");
  CHECK(backoff.timer > 6min);
  CHECK(backoff.ended >= backoff.timer);
  CHECK(explanation.answers.at(0).outcome.value().record.at > backoff.ended);
}

TEST_CASE("each rule that keeps a pod pending names its own setting") {
  const auto pending = [](const Sets& sets) { return ask(stuck(sets), {.at = "2m", .pod = "trainer-p4"}); };
  CHECK(first_setting(pending({{"nodeGroups.batch.max", "0"}}), "at-maximum") == "nodeGroups.batch.max=0");
  CHECK(first_setting(pending({{"workloads.trainer.priority", "-20"}}), "expendable") ==
        "--expendable-pods-priority-cutoff=-10");
  CHECK(first_setting(pending({{"autoscaler.flags.max-nodes-total", "3"}}), "cluster-full") ==
        "--max-nodes-total=3");
  CHECK(first_setting(pending({{"events.0.mode", "never-joins"}}), "nodes-on-their-way") ==
        "--max-node-provision-time=15m");
  CHECK(pending({{"workloads.trainer.requests.cpu", "9"}}).answers.at(0).summary ==
        "trainer-p4 is pending: no group has nodes that could hold such a pod");
}

TEST_CASE("a run without the autoscaler does not name it") {
  const Subject subject =
      stuck({{"nodeGroups.general.autoscaled", "false"}, {"nodeGroups.batch.autoscaled", "false"}});
  const Explanation explanation = ask(subject, {.at = "5m"});
  CHECK(explanation.answers.at(0).summary ==
        "trainer has 2 pending pods: no suitable node group is autoscaled");
  CHECK(first_setting(explanation, "not-autoscaled") == "nodeGroups.batch.autoscaled=false");
  for (const Answer& answer : explanation.answers) {
    for (const Reason& reason : answer.reasons) CHECK(reason.actor == actors::kCluster);
  }
}

constexpr ActorInfo kToy{"toy", "the toy scaler", Role::kNodeScaler};

class ToyModel final : public Model {
 public:
  std::string_view name() const override { return "toy"; }
  std::vector<Actor> components() const override { return {kToy}; }
  bool in_use(const ClusterSpec& /*spec*/) const override { return true; }
  void install(World& /*world*/) const override {}
};

struct ToyWaited {
  static constexpr std::string_view kName = "toy-waited";
  GroupId group;
  Time until{};

  void fields(auto&& f) const { f("group", group), f("until", until); }
};
std::string describe(const ToyWaited& wait, const Narration& told) {
  return "waited for " + told.name(wait.group);
}
Weight weigh(const ToyWaited& /*wait*/, const Record& /*record*/) { return Weight::kDetail; }

TEST_CASE("a controller without an explainer is quoted") {
  const Subject subject = stuck();
  const Simulation& simulation = subject.simulation();
  const GroupId group{0};
  const Focus focus{.at = 1min};
  StateAtTime then(subject.scenario(), simulation.catalog(), focus);
  then.on_record({{0}, 0s, actors::kCluster, {}, record::TargetChanged{group, 1, 1}});
  then.on_record(
      {{0}, 0s, actors::kCluster, {}, record::MachineChanged{group, {0}, MachineChange::kSettled}});
  then.on_record(
      {{0}, 0s, actors::kCluster, {}, record::NodeChanged{group, {0}, NodeChange::kSettled, true}});
  then.on_record({{1}, 10s, kToy, {}, ToyWaited{group, 2min}});
  const Query query{subject.scenario(), simulation.catalog(), simulation.names(), focus, then, then.state()};
  const ToyModel toy;

  const Answer answer = answer_nodes(query, Explainers(query, {&toy}), group).at(0);
  CHECK(answer.summary == "general-m1 is kept by the toy scaler");
  CHECK(answer.reasons.at(0).rule == "toy-waited");
  CHECK(answer.reasons.at(0).message == "waited for general");
  CHECK(answer.reasons.at(0).timer == 2min);
}

TEST_CASE("a Failed machine is not among the active machines of a view") {
  const Subject subject = stuck();
  const Simulation& simulation = subject.simulation();
  const GroupId group{0};
  const Focus focus{.at = 1min};
  StateAtTime then(subject.scenario(), simulation.catalog(), focus);
  const auto add = [&then](Payload what) { then.on_record({{}, 0s, mcm::kManager, {}, std::move(what)}); };
  add(record::TargetChanged{group, 1, 1});
  add(mcm::MachineSetActed{.group = group, .replicas = 1});
  add(record::MachineChanged{group, {0}, MachineChange::kCreated});
  CHECK(then.state().of(group).booting == 1);
  add(record::MachineChanged{group, {0}, MachineChange::kTimedOut});
  CHECK(then.state().of(group).booting == 0);

  std::vector<View> views;
  add_views({subject.scenario(), simulation.catalog(), simulation.names(), focus, then, then.state()}, group,
            views);
  CHECK(views.at(0).truth == "target 1: 0 active");
}

TEST_CASE("a belief that is not true is marked") {
  const Subject subject({.scenario = "scenarios/recordings/mcm/2025-overprovisioning.yaml"});
  const Time at =
      subject.run(PolicyChoice().for_scenario(subject.scenario()), {}).judgement.violations.at(0).at;
  const View view =
      ask(subject, {.at = format_duration(at - 1ms), .node = subject.scenario().groups.at(0).name})
          .views.at(0);
  CHECK(view.saw.ends_with("3 Ready, 0 upcoming"));
  CHECK(view.truth == "target 3: 3 Ready (2 of them leaving), 2 upcoming");
  CHECK(view.differs);
}

TEST_CASE("an HPA's answer names the window that holds it") {
  const Subject subject({.scenario = "scenarios/recordings/hpa/window-down-60.yaml"});
  std::vector<std::string> windows;
  for (Time at{}; at < subject.scenario().duration; at += 45s) {
    const Explanation explanation = ask(subject, {.at = format_duration(at)});
    for (const Reason& reason : explanation.answers.back().reasons) {
      if (reason.rule == "stabilized")
        windows.push_back(reason.settings.at(0).name + "=" + reason.settings.at(0).value);
    }
  }
  REQUIRE(!windows.empty());
  CHECK(windows.front().ends_with("hpa.behavior.scaleDown.stabilizationWindowSeconds=60"));
}

TEST_CASE("a time is a duration, seconds or, with a start, a clock time") {
  const Scenario scenario = stuck({{"start", "2024-12-14T23:50:00Z"}}).scenario();
  for (const char* typed : {"12m30s", "750", " 750.0 ", "00:02:30", "0:02:30", "2024-12-15T01:02:30+01:00"}) {
    CHECK(read_time(typed, scenario) == 12min + 30s);
  }
  CHECK(read_time("23:55", scenario) == 5min);
  for (const char* typed : {"", "soon", "41m", "-1s", "23:49", "25:00"}) {
    CHECK_THROWS_AS(read_time(typed, scenario), InputError);
  }
  CHECK_THROWS_AS(read_time("23:55", stuck().scenario()), InputError);
}

TEST_CASE("without a question, the first violation is explained and the others are named") {
  const Explanation explanation = ask(Subject({.scenario = "double-scale-down"}), {});
  CHECK(explanation.why_then == "the first violation");
  CHECK(explanation.violations.at(0).check == CheckKind::kDoubleScaleDown);
  CHECK(explanation.violations.at(0).at == explanation.at);
  CHECK(explanation.other_violations.at(0).check == CheckKind::kWrongNodeRemoved);
}

TEST_CASE("a violation's printed time covers the violation") {
  const Explanation explanation = ask(Subject({.scenario = "double-scale-down"}), {.at = "50.4s"});
  CHECK(explanation.at == 50'400ms);
  CHECK(explanation.violations.size() == 2);
  CHECK(explanation.before.back().message.starts_with("lowered the target of z3 from 3 to 0"));
  CHECK(ask(Subject({.scenario = "double-scale-down"}), {.at = "50.3s"}).violations.empty());
}

TEST_CASE("an unknown name gets the nearest") {
  const auto hint = [](const Question& question) -> std::string {
    try {
      ask(stuck(), question);
    } catch (const InputError& error) {
      return error.hint();
    }
    return "no error";
  };
  CHECK(hint({.node = "general_m2"}) == "Did you mean `general-m2`?");
  CHECK(hint({.pod = "Trainer"}) == "Did you mean `trainer`?");
  CHECK(hint({.node = "trainer"}) == "That is a workload: ask with --pod.");
  const std::string real_name = hint({.node = "shoot--demo--test-general-74f9f-rqdlw"});
  CHECK(real_name.starts_with("A run does not keep real names"));
  CHECK(real_name.ends_with("Did you mean `general`?"));
  CHECK(hint({.node = "general-74f9f-rqdlw"}).find("general has general-m1, general-m2 and general-m3") !=
        std::string::npos);
  CHECK(hint({}).starts_with("Ask with"));
}

}  // namespace
}  // namespace scalerace::explain
