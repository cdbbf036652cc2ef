#include "analysis/diff/diff.h"

#include <doctest/doctest.h>

#include "analysis/diff/probes.h"
#include "input/yaml_reader.h"
#include "scenarios/format/writer.h"

namespace scalerace {
namespace {

ManifestSide side_of(const std::string& text) {
  return {parse_yaml(text, "side.yaml"), ScenarioSource::from_text(text).scenario()};
}

std::vector<std::string> changed_paths(const std::string& base, const std::string& head) {
  std::vector<std::string> paths;
  for (const SettingChange& change : changed_settings(side_of(base), side_of(head)))
    paths.push_back(change.path);
  return paths;
}

std::string one_group(const std::string& fields) {
  return "nodeGroups: [{name: a, max: 9, node: {cpu: 2, memory: 8Gi}, " + fields + "}]\n";
}

TEST_CASE("only what was written and means something else is a changed setting") {
  CHECK(changed_paths(one_group("bootTime: 2m"), one_group("bootTime: 120s")).empty());
  CHECK(changed_paths(one_group("min: 1"), one_group("min: 2")) ==
        std::vector<std::string>{"nodeGroups.a.min"});
  CHECK(changed_paths("workloads: [{name: w}]", "workloads: [{name: w}, {name: x, replicas: 3}]") ==
        std::vector<std::string>{"workloads.x"});
}

TEST_CASE("a warning is new for its sentence or a further subject, and not for its place") {
  const auto is_new = [](const Note& base, const Note& head) {
    return !new_warnings({base}, {head}).empty();
  };
  const auto no_request = [](const std::vector<std::string>& names) {
    return note_about(names, "{}: no request.");
  };
  const auto skipped = [](const Location& where) { return Note("skipped", "skipped", {{"", where}}); };
  CHECK(is_new(no_request({"a"}), note_about({"a"}, "{}: no limit.")));
  CHECK(is_new(no_request({"a"}), no_request({"a", "b"})));
  CHECK(is_new(no_request({"a", "b", "c", "d", "e"}), no_request({"a", "b", "c", "d", "f"})));
  CHECK(is_new(skipped({"old/a.yaml"}), skipped({"new/b.yaml"})));
  CHECK_FALSE(is_new(no_request({"a", "b", "c"}), no_request({"a", "c"})));
  CHECK_FALSE(is_new(no_request({"a", "b", "c", "d", "e"}), no_request({"a", "c", "d", "e"})));
  CHECK_FALSE(is_new(skipped({"old/a.yaml", 3}), skipped({"new/b.yaml", 14})));
  CHECK_FALSE(is_new(skipped({"old/a.yaml"}), skipped({"new/a.yaml"})));
  CHECK(
      is_new(skipped({"a.yaml", 3}), Note("skipped", "skipped", {{"", {"a.yaml", 3}}, {"", {"a.yaml", 9}}})));
}

TEST_CASE("a changed flag that is not modelled is listed without its values") {
  const auto with_flag = [](const std::string& value) {
    return side_of(one_group("min: 1") + "autoscaler: {flags: {cores-total: '" + value + "'}}");
  };
  const std::vector<SettingChange> changes = changed_settings(with_flag("0:10"), with_flag("0:20"));
  REQUIRE(changes.size() == 1);
  CHECK(changes[0].coverage == Coverage::kNotModelled);
  CHECK_FALSE(changes[0].head);
}

TEST_CASE("both sides of a probe get the base's load, and each probe can be saved") {
  const auto with_target = [](const std::string& percent) {
    return side_of(one_group("min: 2") + R"(
workloads:
  - name: web
    replicas: 4
    requests: {cpu: 500m}
    hpa: {maxReplicas: 20, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: )" +
                   percent + "}}}]}")
        .scenario;
  };
  const Probes probes(with_target("50"), with_target("80"));
  const StepSeries load = probes.apply(Probe::kSpike, with_target("80")).workloads.at(0).load.cpu.total;
  CHECK(load == StepSeries{{0s, 1000}, {10min, 3000}, {40min, 1000}});
  for (const Note& note : probes.apply(Probe::kSpike, with_target("80")).assumptions) {
    CHECK(note.text.find("No load") == std::string::npos);
  }
  REQUIRE(probes.useful().size() == 4);
  for (const Probe probe : probes.useful()) {
    const Value document = to_value(probes.apply(probe, with_target("80")));
    CHECK(to_value(ScenarioSource::from_text(to_yaml(document)).scenario()) == document);
  }
}

TEST_CASE("a median is worse once it is up by over a tenth") {
  CHECK_FALSE(rises_too_far(Metric::kEvictions, 10, 11));
  CHECK(rises_too_far(Metric::kEvictions, 10, 11.5));
  CHECK(rises_too_far(Metric::kEvictions, 0, 1));
  CHECK_FALSE(rises_too_far(Metric::kPendingP99, 0.01, 0.015));
  CHECK(rises_too_far(Metric::kPendingP99, 0.01, 2));
}

TEST_CASE("an allowance is a percentage, an amount or a duration") {
  Allowances allowances;
  for (const char* text : {"nodeHours=+25%", "nodeHours=+2h", "evictions=+3", "pendingP99=+1m"})
    parse_allowance(text, allowances);
  CHECK(allowances.at(Metric::kNodeHours).percent == 25);
  CHECK(allowances.at(Metric::kNodeHours).amount == 2);
  CHECK(allowances.at(Metric::kEvictions).amount == 3);
  CHECK(allowances.at(Metric::kPendingP99).amount == 60);
  for (const char* text : {"nodehours=+5%", "cost=-5%", "cost=lots", "cost"}) {
    CHECK_THROWS_AS(parse_allowance(text, allowances), InputError);
  }
}

}  // namespace
}  // namespace scalerace
