#include <doctest/doctest.h>

#include "import/load.h"
#include "tests/analysis/timeline/incident.h"

namespace scalerace::testing {
namespace {

using Sizes = std::vector<int64_t>;
using Lines = std::vector<std::pair<double, std::string>>;

Lines operator+(Lines lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
  return lines;
}

std::string mcm_reads(int size) {
  return fmt::format("Processing the machinedeployment \"g\" (with replicas {})", size);
}

std::string node_removed(const std::string& node) {
  return "Event(v1.ObjectReference{Kind:\"Node\", Namespace:\"\", Name:\"" + node +
         "\", UID:\"1\"}): type: 'Normal' reason: 'ScaleDown' node removed by cluster autoscaler";
}

const std::string kTimeout =
    "Unable to update MachineDeployment object g, Error: Timeout: request did not complete";

TEST_CASE("an attempt that fails is no commit") {
  const Lines plan{{0, "Updated ASG cache for a. min/max/current is 1/6/2"},
                   {10, "Final scale-up plan: [{a 2->4 (max: 6)}]"},
                   {10.1, "Setting asg a size to 4"}};
  CHECK(Incident::of(plan).targets("a") == Sizes{2, 4});
  CHECK(Incident::of(plan + Lines{{10.2, "Failed to scale up: failed to increase node group size"}})
            .targets("a") == Sizes{2});
  CHECK(Incident::of(plan + Lines{{60, "Updated ASG cache for a. min/max/current is 1/6/2"}}).targets("a") ==
        Sizes{2});
  CHECK(
      Incident::of(plan + Lines{{200, "Decreasing size of a, expected=4 current=2 delta=-2"},
                                {200.1, "Failed to fix node group sizes: attempt to delete existing nodes"}})
          .targets("a") == Sizes{2, 4});
}

TEST_CASE("a write that timed out was committed only if a later size shows it") {
  const Lines removal{{0, mcm_reads(6)},
                      {10, "Scale-down: removing empty node g-abcde-11111"},
                      {10.1, kTimeout},
                      {15.1, node_removed("g-abcde-11111")}};
  const Incident rejected = Incident::of(removal + Lines{{30, mcm_reads(5)}});
  CHECK(rejected.targets("g") == Sizes{6, 5});
  CHECK(rejected.violations().empty());
  const Incident lost = Incident::of(removal + Lines{{30, mcm_reads(4)}});
  CHECK(lost.targets("g") == Sizes{6, 5, 4});
  CHECK(lost.violations() == Checks{"double-scale-down"});
  CHECK(Incident::of(removal).violations().empty());
}

TEST_CASE("a second removal that no line confirms is only suspected") {
  const Lines twice{{0, mcm_reads(6)},
                    {10, "Scale-down: removing empty node g-abcde-11111"},
                    {400, "Scale-down: removing empty node g-abcde-11111"}};
  CHECK(Incident::of(twice).violations() == Checks{"double-scale-down?"});
  CHECK(Incident::of(twice + Lines{{500, mcm_reads(4)}}).violations() == Checks{"double-scale-down"});
  CHECK(
      Incident::of(twice + Lines{{400.1, "MachineDeployment \"g\" is already set to 5, skipping the update"}})
          .violations()
          .empty());
}

TEST_CASE("a node and its machine are one, whatever their names") {
  const auto deleting = [](const std::string& machine) {
    return Incident::of({{0, mcm_reads(3)},
                         {10, "Scale-down: removing empty node \"ip-10-0-0-1.internal\""},
                         {15, "Received request to delete nodes:- [ip-10-0-0-1.internal]"},
                         {15.1,
                          "Expected to remove following {machineRef: corresponding node} pairs "
                          "map[g-abcde-11111:ip-10-0-0-1.internal]"},
                         {15.2, "MachineDeployment g size decreased to 2 "},
                         {16, "Too many replicas for  shoot/g-abcde, need 2, deleting 1"},
                         {16.1, "Controller g-abcde deleting machine " + machine}});
  };
  CHECK(deleting("g-abcde-11111").violations().empty());
  CHECK(deleting("g-abcde-22222").violations() == Checks{"wrong-node-removed?"});
}

TEST_CASE("an instance whose name tells no group belongs to the group that then fell") {
  const Incident incident = Incident::of({{0, "Updated ASG cache for a. min/max/current is 1/6/3"},
                                          {0, "Updated ASG cache for b. min/max/current is 1/6/3"},
                                          {10, "Scale-down: removing empty node \"ip-10-0-0-1.internal\""},
                                          {15, "Terminating EC2 instance: i-0abc"},
                                          {20, "Updated ASG cache for a. min/max/current is 1/6/3"},
                                          {20, "Updated ASG cache for b. min/max/current is 1/6/2"}});
  CHECK(incident.targets("a") == Sizes{3});
  CHECK(incident.timeline.judgement.series.at(1).steps == StepSeries{{0s, 3}, {15s, 2}});
}

TEST_CASE("the MachineSets of a rolling update are not the target") {
  const Incident incident = Incident::of({{0, mcm_reads(3)},
                                          {10, "Too few replicas for MachineSet g-new11, need 1, creating 1"},
                                          {90, "Too many replicas for  shoot/g-old11, need 2, deleting 1"},
                                          {90.1, "Controller g-old11 deleting machine g-old11-11111"}});
  CHECK(incident.targets("g") == Sizes{3});
  CHECK(incident.violations().empty());
}

TEST_CASE("two scale-ups for the same pods are overprovisioning, unless something happened between them") {
  const auto loop = [](double at, const char* pod, const char* plan) {
    return Lines{{at, fmt::format("Pod default/{} is unschedulable", pod)},
                 {at + 0.1, fmt::format("Final scale-up plan: [{{g {} (max: 9)}}]", plan)}};
  };
  const Lines first = loop(0, "web-11111", "1->2");
  const Lines confirmed{{30, mcm_reads(3)}};
  CHECK(Incident::of(first + loop(10, "web-11111", "2->3") + confirmed).violations() ==
        Checks{"overprovisioning"});
  CHECK(Incident::of(first + loop(10, "web-22222", "2->3") + confirmed).violations().empty());
  CHECK(Incident::of(first + Lines{{5, "Scale-up timed out for node group g after 5s"}} +
                     loop(10, "web-11111", "2->3"))
            .violations()
            .empty());
}

TEST_CASE("cooldown-ignored needs the flag") {
  const Lines twice{{1, "Scale-down: removing empty node g-abcde-11111"},
                    {11, "Scale-down: removing empty node g-abcde-22222"}};
  CHECK(Incident::of(twice).violations().empty());
  CHECK(Incident::of(Lines{{0, "FLAG: --scale-down-delay-after-delete=\"1m0s\""}} + twice).violations() ==
        Checks{"cooldown-ignored"});
}

TEST_CASE("loops that fail for five minutes are a stuck autoscaler") {
  const auto failing = [](int loops) {
    Lines lines;
    for (int loop = 0; loop < loops; ++loop) {
      lines.emplace_back(loop * 10, "Decreasing size of a, expected=4 current=2 delta=-2");
      lines.emplace_back(loop * 10 + 0.1, "Failed to fix node group sizes: attempt to delete existing nodes");
    }
    return Incident::of(lines).violations();
  };
  CHECK(failing(30).empty());
  CHECK(failing(31) == Checks{"autoscaler-stuck"});
}

TEST_CASE("a minimum that was raised later does not make an earlier count too low") {
  const auto rescale = [](double at, int size, const char* reason) {
    return Lines{
        {at, fmt::format("Successful rescale of web, old size: 3, new size: {}, reason: {}", size, reason)}};
  };
  const char* restored = "Current number of replicas below Spec.MinReplicas";
  CHECK(Incident::of(rescale(0, 1, "idle") + rescale(3000, 15, restored)).violations().empty());
  CHECK(Incident::of(rescale(0, 1, "idle") + rescale(30, 15, restored)).violations() ==
        Checks{"below-min-replicas?"});
  CHECK(Incident::of(rescale(0, 15, restored) + rescale(300, 1, "idle") + rescale(330, 15, restored))
            .violations() == Checks{"below-min-replicas"});
}

TEST_CASE("a standby replica's start is no restart") {
  const ScratchFolder folder;
  const std::string leader =
      "[pod/one/ca] I0314 09:00:00.000000 1 a.go:1] No unschedulable pods\n"
      "[pod/two/ca] I0314 09:00:05.000000 1 a.go:1] Cluster Autoscaler 1.30.1\n";
  const std::string loop = "I0314 09:00:10.000000 1 a.go:1] Final scale-up plan: [{g 1->2 (max: 9)}]\n";
  CHECK(Incident({folder.write("a", leader + "[pod/one/ca] " + loop)}).history.actions.restarts.empty());
  CHECK(Incident({folder.write("b", leader + "[pod/two/ca] " + loop)}).history.actions.restarts.size() == 1);
}

TEST_CASE("a name that is all namespace leaves nothing nameless") {
  const Lines lines{{0, "Processing the machinedeployment \"g.\" (with replicas 3)"},
                    {1, "Successful rescale of shop/, old size: 1, new size: 2, reason: load"}};
  const Incident incident = Incident::of(lines);
  CHECK(incident.targets("g.") == Sizes{3});
  CHECK(incident.history.workloads.at(0).name == "workload");
}

TEST_CASE("events alone tell of a scale-up once") {
  const ScratchFolder folder;
  const Incident incident(
      {folder.write("events",
                    "5m Normal ScaledUpGroup configmap/status Scale-up: setting group g size to 4\n"
                    "5m Normal TriggeredScaleUp pod/a pod triggered scale-up: [{g 1->4 (max: 9)}]\n"
                    "5m Normal TriggeredScaleUp pod/b pod triggered scale-up: [{g 1->4 (max: 9)}]\n")});
  CHECK(incident.targets("g") == Sizes{1, 4});
}

TEST_CASE("a failed rescale is no write") {
  const ScratchFolder folder;
  const Incident incident(
      {folder.write("events",
                    "10m Normal SuccessfulRescale horizontalpodautoscaler/web New size: 4; reason: cpu\n"
                    "5m Warning FailedRescale horizontalpodautoscaler/web New size: 8; reason: cpu; error: "
                    "it was modified\n")});
  CHECK(incident.values("workloads.web.replicas") == Sizes{4});
  CHECK(incident.timeline.troubles.at(0).error == "it was modified");
}

TEST_CASE("a failed machine is no scale-down, though MCM 0.62 calls it one too many") {
  const Lines before{{0, mcm_reads(3)}, {0, "Processing the machineset \"g-abcde\" with replicas 3"}};
  const Lines listed{{60.1, "Deleting stale machines [g-abcde-11111]"},
                     {60.2, "Controller g-abcde deleting machine g-abcde-11111"}};
  const auto too_many = [](int need) {
    return Lines{{60, fmt::format("Too many replicas for  ns/g-abcde, need {}, deleting 1", need)}};
  };
  CHECK(Incident::of(before + listed).telling("after a failure").size() == 1);
  const Incident failed = Incident::of(before + too_many(3) + listed);
  CHECK(failed.telling("after a failure").size() == 1);
  CHECK(failed.targets("g") == Sizes{3});
  CHECK(Incident::of(before + Lines{{59, mcm_reads(2)}} + too_many(2) + listed)
            .telling("to meet the lower target")
            .size() == 1);
}

TEST_CASE("a rolling update without surge does not lower the target") {
  const Incident incident =
      Incident::of({{0, mcm_reads(2)},
                    {10, "Processing the machineset \"g-new11\" with replicas 0"},
                    {10.1, "g-old11 updated. Desired machine count change: 2->1"},
                    {10.2, "Too many replicas for  ns/g-old11, need 1, deleting 1"},
                    {10.3, "Controller g-old11 deleting machine g-old11-11111"},
                    {50, "Too few replicas for MachineSet g-new11, need 1, creating 1"}});
  CHECK(incident.targets("g") == Sizes{2});
  CHECK(incident.telling("for a rolling update").size() == 1);
}

TEST_CASE("the surge of an earlier rolling update does not excuse a wrong node") {
  Lines lines{{0, mcm_reads(2)}, {1, "Too few replicas for MachineSet g-old11, need 2, creating 2"}};
  for (const char* machine : {"g-old11-11111", "g-old11-22222", "g-new11-33333", "g-new11-44444"})
    lines.emplace_back(2,
                       fmt::format("Controller {} created machine {}", before_last(machine, '-'), machine));
  lines = lines + Lines{{3, "Processing the machineset \"g-new11\" with replicas 2"},
                        {4, "Machine g-new11-44444 successfully joined the cluster"},
                        {5, "Too many replicas for  ns/g-old11, need 0, deleting 2"},
                        {5, "Controller g-old11 deleting machine g-old11-11111"},
                        {5, "Controller g-old11 deleting machine g-old11-22222"},
                        {100, "Scale-down: removing empty node g-new11-33333"},
                        {101, "MachineDeployment g size decreased to 1 "},
                        {102, "Too many replicas for  ns/g-new11, need 1, deleting 1"},
                        {102, "Controller g-new11 deleting machine g-new11-44444"}};
  CHECK(Incident::of(lines).violations() == Checks{"wrong-node-removed"});
}

TEST_CASE("loops that all fail are a stuck autoscaler, whatever the error") {
  const auto loops = [](int pause, const std::string& each) {
    std::string text;
    for (int loop = 0; loop < 8; ++loop) {
      for (const std::string_view line : split(each, '|'))
        text += fmt::format("{}0314 {:02}:{:02}:00.0 1 static_autoscaler.go:1] {}\n", line[0],
                            loop * pause / 60, loop * pause % 60, line.substr(1));
    }
    const ScratchFolder folder;
    return Incident({folder.write("ca", text)});
  };
  const Incident known = loops(1, "EFailed to get node infos for groups: no template");
  CHECK(known.violations() == Checks{"autoscaler-stuck"});
  CHECK(known.timeline.judgement.violations.at(0).message.ends_with("no template"));
  CHECK(known.timeline.impact.stall.value().from == 0s);
  CHECK(loops(1, "IStarting main loop|EA new kind of error").violations() == Checks{"autoscaler-stuck"});
  CHECK(loops(1, "EA new kind of error").violations() == Checks{"autoscaler-stuck?"});
  CHECK(loops(1, "IPod default/a is unschedulable|EFailed to scale up: no quota").violations() ==
        Checks{"autoscaler-stuck"});
  CHECK(loops(1, "EA harmless error|INo unschedulable pods").violations().empty());
  CHECK(loops(1, "INo unschedulable pods|EA harmless error").violations().empty());
  // Loops that leave no line may come between these.
  CHECK(loops(30, "EFailed to get node infos for groups: no template").violations().empty());
}

TEST_CASE("a refused termination keeps AWS's words, and is no commit") {
  const Lines chosen{{0, "Updated ASG cache for a. min/max/current is 1/6/3"},
                     {10, "Scale-down: removing empty node \"ip-1\""},
                     {10, "Scale-down: removing empty node \"ip-2\""},
                     {15, "All pods removed from ip-1"},
                     {15, "All pods removed from ip-2"}};
  const Incident incident = Incident::of(
      chosen +
      Lines{{15.1, "Terminated instance i-2 in autoscaling group: Terminating EC2 instance: i-2"},
            {15.2, "Successfully released ToBeDeletedTaint on node ip-1"},
            {15.3, "Failed to delete ip-1: ValidationError: it will violate group's min size constraint."}});
  CHECK(incident.targets("a") == Sizes{3, 2});
  CHECK(incident.telling("gave up the scale-down of ip-1: the group is at its minimum: ValidationError")
            .size() == 1);
}

TEST_CASE("the groups of one plan are raised in turn, until one fails") {
  const Incident incident =
      Incident::of({{0, "Final scale-up plan: [{a 1->2 (max: 6)} {b 1->2 (max: 6)} {c 1->2 (max: 6)}]"},
                    {0.1, "Scale-up: setting group a size to 2"},
                    {8, "Scale-up: setting group b size to 2"},
                    {8.1, "Failed to scale up: failed to increase node group size"}});
  CHECK(incident.targets("a") == Sizes{1, 2});
  CHECK(incident.targets("b") == Sizes{1});
  CHECK(incident.targets("c") == Sizes{1});
}

TEST_CASE("a logged Event counts only without the line that it repeats") {
  const std::string choice = "Scale-down: removing empty node g-abcde-11111";
  const Lines event{
      {5,
       "Event(v1.ObjectReference{Kind:\"ConfigMap\", Name:\"status\", UID:\"1\"}): type: 'Normal' "
       "reason: 'ScaleDownEmpty' (combined from similar events): " +
           choice}};
  CHECK(Incident::of(event).telling("chose to remove").size() == 1);
  CHECK(Incident::of(Lines{{0, choice}} + event).telling("chose to remove").size() == 1);
}

TEST_CASE("a node that is chosen for twenty minutes after its scale-down was undone is stranded") {
  const auto chosen_until = [](int minutes, bool raised) {
    Lines lines{{0, "Scale-down: removing empty node g-abcde-11111"},
                {1, "MachineDeployment g size decreased to 5 "}};
    if (raised) lines.emplace_back(30, "Final scale-up plan: [{g 5->6 (max: 9)}]");
    for (int minute = 5; minute <= minutes; ++minute) {
      lines.emplace_back(minute * 60, "Scale-down: removing empty node g-abcde-11111");
      lines.emplace_back(minute * 60 + 1,
                         fmt::format("MachineDeployment g is already set to {}, no need", raised ? 6 : 5));
    }
    return Incident::of(lines).violations();
  };
  CHECK(chosen_until(19, true).empty());
  CHECK(chosen_until(21, true) == Checks{"stranded-node?"});
  CHECK(chosen_until(21, false).empty());
}

TEST_CASE("manifests give a group's name and minimum, and the scenario its other groups and flags") {
  const ScratchFolder folder;
  const std::string shoot = folder.write("shoot.yaml", R"(
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: test, namespace: garden-demo}
spec:
  kubernetes: {version: 1.30.5, clusterAutoscaler: {scaleDownUnneededTime: 7m}}
  provider:
    type: aws
    workers: [{name: pool, machine: {type: m5.large}, minimum: 4, maximum: 8, zones: [eu-a, eu-b]}]
)");
  const std::string log = folder.write(
      "ca.log",
      "I0314 09:00:00.0 1 a.go:1] Scale-down: removing empty node shoot--demo--test-pool-z1-abcde-11111\n"
      "I0314 09:00:01.0 1 a.go:1] MachineDeployment shoot--demo--test-pool-z1 size decreased to 1 \n");
  const Incident alone({log});
  CHECK(alone.violations().empty());
  const Incident incident({log}, {shoot});
  CHECK(incident.targets("pool-z1") == Sizes{2, 1});
  CHECK(incident.violations() == Checks{"below-min-size"});

  const Scenario guessed = ScenarioSource::from_text(logs::guess_scenario(incident.history)).scenario();
  CHECK(guessed.groups.size() == 2);
  CHECK(guessed.settings.get<autoscaler::Settings>().flags.group.unneeded_time == 7min);

  // A scenario that was written without the manifests calls the group by its long name.
  const Scenario merged =
      ScenarioSource({folder.write("incident.yaml", logs::guess_scenario(alone.history)), {shoot}})
          .scenario();
  CHECK(merged.groups.size() == 2);
  CHECK(merged.observed.value().series.at(0).name == "nodeGroups.pool-z1.target");
}

}  // namespace
}  // namespace scalerace::testing
