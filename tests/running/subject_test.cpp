#include "running/subject.h"

#include <doctest/doctest.h>

#include <set>

#include "analysis/find_scenarios.h"
#include "models/all/models.h"
#include "models/asg/settings.h"
#include "models/autoscaler/settings.h"
#include "models/mcm/settings.h"
#include "running/policy_choice.h"
#include "tests/support/files.h"

namespace scalerace {
namespace {

TEST_CASE("the table of recorded combinations claims just what the recordings hold") {
  std::set<std::string, std::less<>> recorded;
  for (const std::string& file : find_scenarios({"scenarios/recordings"}).scenarios) {
    for (const std::string& combination : combinations_in(Subject({.scenario = file}).scenario()))
      recorded.insert(combination);
  }
  for (const std::string& combination : recorded) {
    CHECK_MESSAGE(std::ranges::count(recorded_combinations(), combination) == 1,
                  "models/all/recorded.cpp must list once: ", combination);
  }
  for (const std::string_view combination : recorded_combinations())
    CHECK_MESSAGE(recorded.contains(combination), "there is no recording of ", std::string(combination));
}

TEST_CASE("a release is backed only with the provider and the releases that it was recorded with") {
  using enum Backing;
  const auto backings = [](Version autoscaler, Version mcm, const std::vector<Provider>& providers) {
    Scenario scenario;
    for (const Provider provider : providers) scenario.groups.push_back({.provider = provider});
    scenario.settings.edit<autoscaler::Settings>().version = autoscaler;
    scenario.settings.edit<mcm::Settings>().version = mcm;
    std::vector<Backing> found;
    for (const ModelledRelease& release : releases_in(scenario)) found.push_back(release.backing);
    return found;
  };
  CHECK(backings({1, 28, 0}, {0, 55, 1}, {}).empty());
  CHECK(backings({1, 28, 0}, {0, 55, 1}, {asg::kProvider}) == std::vector{kRecorded});
  CHECK(backings({1, 28, 0}, {0, 55, 1}, {mcm::kProvider}) == std::vector{kUnrecorded, kUnrecorded});
  CHECK(backings({1, 30, 1}, {0, 55, 1}, {mcm::kProvider}) == std::vector{kRecorded, kRecorded});
  CHECK(backings({1, 30, 1}, {0, 39, 0}, {mcm::kProvider}) == std::vector{kUnrecorded, kUnrecorded});
  CHECK(backings({1, 30, 1}, {0, 55, 1}, {mcm::kProvider, asg::kProvider}) ==
        std::vector{kUnrecorded, kRecorded});
  CHECK(backings({1, 30, 1}, {9, 0, 0}, {mcm::kProvider}) == std::vector{kUnrecorded, kNewerThanModelled});
}

TEST_CASE("no recording backs the autoscaler on GKE or AKS") {
  Scenario scenario;
  scenario.groups = {{.provider = asg::kProvider}};
  scenario.settings.edit<autoscaler::Settings>().version = {1, 36, 1};
  for (const CloudName cloud : {CloudName::kAws, CloudName::kGce, CloudName::kAzure}) {
    scenario.groups[0].cloud = cloud;
    CHECK((releases_in(scenario).at(0).backing == Backing::kRecorded) == (cloud == CloudName::kAws));
  }
}

TEST_CASE("a release newer than any modelled runs as the newest") {
  Scenario scenario;
  scenario.groups = {{.provider = mcm::kProvider}};
  scenario.settings.edit<mcm::Settings>().version = {9, 0, 0};
  CHECK(releases_in(scenario).at(1).modelled_as == to_string(mcm::kNewestVersion));
}

TEST_CASE("a fault in a run carries the command that replays it") {
  Scenario scenario;
  const Subject subject(scenario, {.scenario = "a.yaml", .overrides = {{"duration", "1m"}}});
  const NamedPolicy broken{"broken", []() -> std::unique_ptr<Policy> { throw InternalError("no policy"); }};
  std::vector<std::string> replay;
  try {
    subject.run(broken, {.seed = 7});
  } catch (const RunFault& fault) {
    replay = fault.replay;
  }
  CHECK(replay == std::vector<std::string>{"scalerace", "run", "a.yaml", "--set", "duration=1m", "--policy",
                                           "broken", "--seed", "7"});
}

TEST_CASE("an ignored hard placement rule stops a gate unless it is allowed") {
  Scenario scenario;
  scenario.ignored = {{"soft", "", false}, {"hard", "", true}};
  CHECK_THROWS_AS(Subject(scenario, {}).require_placement_modelled(), InputError);
  scenario.allow_ignored = {"hard"};
  CHECK_NOTHROW(Subject(scenario, {}).require_placement_modelled());
}

TEST_CASE("a policy expression layers its terms, and names what the candidate stands for") {
  const PolicyChoice choice{.candidate = "naive+intent-ledger"};
  const NamedPolicy policy = choice.from_file("candidate+cooldown-on-start", {});
  CHECK(policy.name == "naive+intent-ledger+cooldown-on-start");
  CHECK(policy.make()->removal_protocol().value().live_reads);
  CHECK_FALSE(choice.typed("intent-ledger+naive").make()->removal_protocol().value().live_reads);
}

TEST_CASE("a policy that cannot be had is bad input") {
  CHECK_THROWS_AS(PolicyChoice().typed("naive+"), InputError);
  CHECK_THROWS_AS(PolicyChoice().typed("candidate"), InputError);
  CHECK_THROWS_AS(PolicyChoice{.candidate = "candidate"}.typed("candidate"), InputError);
  CHECK_THROWS_WITH(PolicyChoice().from_file("naive+exec:true", {}),
                    "a file may not start a program as a policy");
}

TEST_CASE("a folder gives its scenarios, the broken ones too, and skips other YAML") {
  const testing::ScratchFolder folder;
  const std::vector<std::string> scenarios{
      folder.write("a.yaml", "workloads: []\n"), folder.write("b.yaml", "workloads: [\n"),
      folder.write("c/misspelt.yml", "nodegroups: []\n"), folder.write("d.json", R"({"version": 1})")};
  const std::vector<std::string> others{
      folder.write("eksctl.yaml", "apiVersion: eksctl.io/v1alpha5\nnodeGroups: []\n"),
      folder.write("result.json", R"({"version": 1, "command": "test", "cases": []})"),
      folder.write("template.yaml", "apiVersion: v1\n{{- if .Values.on }}\nkind: Pod\n"),
      folder.write("verdicts.yaml", "2021-baseline: {violations: []}\n")};
  folder.write(".git/e.yaml", "workloads: []\n");
  folder.write("notes.txt", "workloads: []\n");
  const FoundScenarios found = find_scenarios({folder.path()});
  CHECK(found.scenarios == scenarios);
  CHECK(found.skipped == others);
  CHECK(find_scenarios({others.back()}).scenarios.size() == 1);
}

}  // namespace
}  // namespace scalerace
