#include <doctest/doctest.h>
#include <fmt/core.h>

#include "models/asg/releases.h"
#include "models/autoscaler/settings.h"
#include "models/hpa/settings.h"
#include "models/mcm/settings.h"
#include "scenarios/format/writer.h"
#include "tests/scenarios/format/loading.h"

namespace scalerace::testing {
namespace {

using doctest::Contains;

TEST_CASE("flags may be a map or a command line") {
  const Scenario listed = load(kCluster + R"(autoscaler:
  flags: [--scan-interval=5s, --balance-similar-node-groups, --expendable-pods-priority-cutoff, -3,
          --startup-taint=a, --startup-taint=b, "--expander=priority,random"])");
  const Scenario mapped = load(kCluster + R"(autoscaler:
  flags: {scan-interval: 5s, balance-similar-node-groups: true, --expendable-pods-priority-cutoff: -3,
          startup-taint: [a, b], expander: "priority, random"})");
  CHECK(to_yaml(to_value(listed)) == to_yaml(to_value(mapped)));
  CHECK(listed.settings.get<autoscaler::Settings>().flags.scan_interval == 5s);
  CHECK(listed.settings.get<autoscaler::Settings>().flags.expendable_priority_cutoff == -3);
  CHECK(listed.settings.get<autoscaler::Settings>().flags.expander ==
        std::vector<std::string>{"priority", "random"});
}

TEST_CASE("defaults go by release and by whose they are") {
  CHECK(load(kCluster, {"autoscaler.version=1.30.1"})
            .settings.get<autoscaler::Settings>()
            .flags.expander.front() == "random");
  CHECK(load(kCluster, {"autoscaler.version=1.30.1"}).settings.get<autoscaler::Settings>().removal ==
        autoscaler::Removal::kMarks);
  CHECK(load(kCluster, {"autoscaler.version=1.30"}).settings.get<autoscaler::Settings>().removal ==
        autoscaler::Removal::kLedger);
  CHECK(
      load(kCluster, {"defaults=gardener"}).groups[0].settings.get<autoscaler::GroupFlags>().unneeded_time ==
      30min);
  CHECK(load(kCluster, {"hpa.version=v1.30.4-eks-a737599"}).settings.get<hpa::Settings>().version ==
        Version{1, 30, 4});
}

TEST_CASE("a group's flags hold over the cluster's, for it alone") {
  const Scenario scenario =
      load(kCluster, {"nodeGroups.a.copies=2", "autoscaler.flags.scale-down-unneeded-time=1m",
                      "nodeGroups.a-2.flags=[--scale-down-unneeded-time=2m, --machine-drain-timeout=3m]"});
  CHECK(autoscaler::flags_of(scenario.groups.at(0), scenario.settings.get<autoscaler::Settings>())
            .unneeded_time == 1min);
  CHECK(autoscaler::flags_of(scenario.groups.at(1), scenario.settings.get<autoscaler::Settings>())
            .unneeded_time == 2min);
  CHECK(mcm::flags_of(scenario.groups.at(0), scenario.settings.get<mcm::Settings>()).drain_timeout == 2h);
  CHECK(mcm::flags_of(scenario.groups.at(1), scenario.settings.get<mcm::Settings>()).drain_timeout == 3min);
}

TEST_CASE("a flag that is not modelled is reported, and a typo is refused") {
  const Scenario scenario = load(kCluster +
                                     "autoscaler: {version: 1.19.0, flags: {cores-total: '0:9', "
                                     "max-drain-parallelism: 5, our-fork-only: x}}",
                                 {"nodeGroups.a.flags.scan-interval=1s"});
  REQUIRE(ignored_names(scenario) ==
          std::vector<std::string>{"autoscaler.flags.cores-total", "autoscaler.flags.max-drain-parallelism",
                                   "autoscaler.flags.our-fork-only", "nodeGroups.a.flags.scan-interval"});
  CHECK(scenario.ignored[1].why == "the autoscaler 1.19.0 has no such flag");
  CHECK(scenario.settings.get<autoscaler::Settings>().flags.max_drain_parallelism == 1);
  CHECK(refusal(kCluster + "autoscaler: {flags: {scan-intervall: 5s}}") ==
        Contains("4: unknown flag `scan-intervall` | Did you mean `scan-interval`?"));
  CHECK(refusal(kCluster + "autoscaler: {flags: {expander: least-wast}}") ==
        Contains("Did you mean `least-waste`?"));
  CHECK(refusal(kCluster + "mcm: {version: 0.10}") == Contains("Give 0.39.0 or later."));
}

TEST_CASE("an expander that is not modelled is reported, and the others hold") {
  const Scenario scenario = load(kCluster, {"autoscaler.flags.expander=grpc,most-pods"});
  CHECK(scenario.settings.get<autoscaler::Settings>().flags.expander ==
        std::vector<std::string>{"most-pods"});
  CHECK(ignored_names(scenario) == std::vector<std::string>{"autoscaler.flags.expander.grpc"});
}

TEST_CASE("a version without a patch behaves as the last patch of its minor release") {
  const auto with_versions = [](int minor, std::string_view patch) {
    return load(kCluster + fmt::format("defaults: gardener\nautoscaler: {{version: 1.{1}{0}}}\nhpa: "
                                       "{{version: 1.{2}{0}}}\nmcm: {{version: 0.{3}{0}}}",
                                       patch, minor, std::max(minor, 7), 39 + minor));
  };
  for (int minor = 0; minor <= autoscaler::kNewestVersion.minor; ++minor) {
    CAPTURE(minor);
    const Scenario brief = with_versions(minor, "");
    const Scenario last = with_versions(minor, ".99");
    CHECK(autoscaler::release_of(brief.settings.get<autoscaler::Settings>().version) ==
          autoscaler::release_of(last.settings.get<autoscaler::Settings>().version));
    const auto of = [](const Scenario& scenario) {
      return scenario.settings.get<autoscaler::Settings>().version;
    };
    CHECK(mcm::provider_release_of(of(brief)) == mcm::provider_release_of(of(last)));
    CHECK(asg::provider_release_of(of(brief)) == asg::provider_release_of(of(last)));
    CHECK(hpa::release_of(brief.settings.get<hpa::Settings>().version) ==
          hpa::release_of(last.settings.get<hpa::Settings>().version));
    CHECK(mcm::release_of(brief.settings.get<mcm::Settings>().version) ==
          mcm::release_of(last.settings.get<mcm::Settings>().version));
    const Value brief_file = to_value(brief);
    const Value last_file = to_value(last);
    for (const char* section : {"autoscaler", "hpa", "mcm"}) {
      for (const char* flags : {"flags", "machineControllerFlags"})
        CHECK(brief_file[section][flags] == last_file[section][flags]);
    }
  }
}

}  // namespace
}  // namespace scalerace::testing
