#include "analysis/diff/diff.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/files.h"

namespace scalerace {
namespace {

// With a scenario of a minute in place of the drills.
std::vector<SettingChange> changes_between(const std::string& base, const std::string& head) {
  const testing::ScratchFolder folder;
  const DiffRequest request{.base = {folder.write("base.yaml", base)},
                            .head = {folder.write("head.yaml", head)},
                            .scenarios = {folder.write("minute.yaml", "duration: 1m")},
                            .without_drills = true,
                            .rules = {.seeds = Seeds()}};
  return diff(request, {}).value().changes;
}

std::string shoot_with(const std::string& pool, const std::string& autoscaler = "") {
  return fmt::format(R"(apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {{name: s}}
spec:
  kubernetes: {{clusterAutoscaler: {{{}}}}}
  provider:
    workers:
      - {{machine: {{type: m5.large}}, maximum: 9, zones: [a], {}}}
)",
                     autoscaler, pool);
}

TEST_CASE("only what was written and means something else is a changed setting") {
  const std::string pool = "name: p, minimum: 1";
  CHECK(
      changes_between(shoot_with(pool, "scanInterval: 2m"), shoot_with(pool, "scanInterval: 120s")).empty());
  const std::vector<SettingChange> changes =
      changes_between(shoot_with(pool), shoot_with("name: p, minimum: 2"));
  REQUIRE(changes.size() == 1);
  CHECK(changes[0].path == "nodeGroups.p-z1.min");
  CHECK(changes[0].line.where.line == 8);
}

TEST_CASE("a renamed group is one group") {
  const std::vector<SettingChange> changes =
      changes_between(shoot_with("name: old, minimum: 1"), shoot_with("name: new, minimum: 1"));
  REQUIRE(!changes.empty());
  for (const SettingChange& change : changes) CHECK(change.path.starts_with("nodeGroups.new-z1."));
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
    return shoot_with("name: p, minimum: 1") +
           "---\n{kind: Pod, metadata: {name: ca}, spec: {containers: [{image: cluster-autoscaler, args: "
           "[--cores-total=" +
           value + "]}]}}";
  };
  const std::vector<SettingChange> changes = changes_between(with_flag("0:10"), with_flag("0:20"));
  REQUIRE(changes.size() == 1);
  CHECK(changes[0].coverage == Coverage::kNotModelled);
  CHECK_FALSE(changes[0].head);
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
