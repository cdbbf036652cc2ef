#include "reports/document/document.h"

#include <doctest/doctest.h>

#include "input/text.h"
#include "models/autoscaler/settings.h"
#include "models/mcm/settings.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

Document small_document() {
  Document document;
  document.verdict("Bad", Tone::kBad);
  document.table(
      {.columns = {{"N", Align::kRight}, {"What"}},
       .rows = {{"10", "one two three four five six seven eight nine"}, {"2", {"a|b", Tone::kBad}}}});
  document.mermaid("sequenceDiagram\n");
  document.command("Replay", {"run", "a b"});
  return document;
}

TEST_CASE("a terminal gets aligned columns, of which the last wraps") {
  CHECK(to_text(small_document(), {.width = 40}) == R"(Bad

   N  What
  10  one two three four five six seven
      eight nine
   2  a|b

Replay: run 'a b'
)");
  CHECK(to_text(small_document(), {.color = true}).starts_with("\x1b[1;31mBad\x1b[0m\n"));
}

TEST_CASE("what may be pasted is never wrapped") {
  Document document;
  document.paragraph(
      "To rule out those that do, add --require 'violations == 0'. Or else `scalerace run NAME` it.");
  for (size_t width = 30; width < 90; ++width) {
    const std::string text = to_text(document, {.width = width});
    CHECK(text.find("--require 'violations == 0'") != std::string::npos);
    CHECK(text.find("`scalerace run NAME`") != std::string::npos);
  }
}

TEST_CASE("Markdown has the same content") {
  CHECK(to_markdown(small_document()) == R"(## Bad

| N | What |
|--:|---|
| 10 | one two three four five six seven eight nine |
| 2 | **a\|b** |

```mermaid
sequenceDiagram
```

Replay:

```sh
run 'a b'
```
)");
}

TEST_CASE("times are clock times once there is a start") {
  const auto start = parse_rfc3339("2024-12-14T23:59:00Z");
  CHECK(TimeFormat{}(63500ms) == "1m3.5s");
  CHECK(TimeFormat{start, 1h}(53440ms) == "23:59:53.4");
  CHECK(TimeFormat{start, 1h}(59990ms) == "00:00:00.0");
  CHECK(TimeFormat{start, 48h}(2min) == "2024-12-15 00:01:00");
}

TEST_CASE("a path leaves out the values that it only passes") {
  CHECK(format_path({{0s, 6}, {50s, 5}, {51s, 3}, {63s, 0}, {64s, 3}}) == "6 -> 3 -> 0 -> 3");
  CHECK(format_path({{0s, 6}, {30s, 3}, {35s, 0}}) == "6 -> 3 -> 0");
  StepSeries long_one;
  for (int step = 0; step < 20; ++step) long_one.push_back({step * 1min, step});
  CHECK(format_path(long_one) == "0 -> 1 -> 2 -> 3 -> ... -> 19");
}

TEST_CASE("a chart shows a dip that is shorter than a column") {
  Document document;
  add_chart(document, {{"still", {{0s, 1}}}, {"dip", {{0s, 7}, {61s, 0}, {62s, 7}}}}, {}, 40min, {});
  const std::string text = to_text(document);
  CHECK(text.find("dip  █▁██") != std::string::npos);
  CHECK(text.find("still") == std::string::npos);
}

TEST_CASE("a sequence diagram has an arrow where a cause passes to another actor") {
  const Violation violation{
      .check = CheckKind::kDoubleScaleDown,
      .at = 2s,
      .causes = {
          {{.id = {1}, .at = 1s, .actor = autoscaler::kActor}, "wrote; twice"},
          {{.id = {2}, .at = 2s, .actor = mcm::kMachineController, .causes = {RecordId{1}}}, "deleted"}}};
  CHECK(sequence_diagram(violation, {}) == R"(sequenceDiagram
  participant autoscaler as autoscaler
  participant machine_controller as machine-controller
  Note over autoscaler: 1s wrote#59; twice
  autoscaler->>machine_controller: leads to
  Note over machine_controller: 2s deleted
  Note over autoscaler,machine_controller: 2s double-scale-down is violated
)");
}

TEST_CASE("Markdown is shortened to fit in a comment on GitHub") {
  Document report;
  report.verdict("Not tested", Tone::kWarning);
  report.command("Accept", {"--set", std::string(70'000, 'x')});
  report.table({.columns = {{"Name"}}, .rows = std::vector(5'000, std::vector<Text>{"some workload"})});
  report.list("Warnings", std::vector<Text>(5'000, "some warning"));
  report.command("Replay", {"scalerace", "run"});
  const std::string markdown = to_markdown(report);
  CHECK(markdown.size() <= 65'536);
  for (const char* part : {"## Not tested", "Accept: see `--format text`.", "| and 4556 more |",
                           "- and 4466 more\n\n</details>", "scalerace run\n```", "shortened"})
    CHECK_MESSAGE(markdown.find(part) != std::string::npos, std::string(part));

  for (int more = 0; more < 5'000; ++more) report.paragraph("One of very many paragraphs.");
  CHECK(to_markdown(report).size() <= 65'536);
  report.fits_a_comment = false;
  CHECK(to_markdown(report).size() > 300'000);
}

}  // namespace
}  // namespace scalerace::reports
