#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include "reports/html/drawing/canvas.h"
#include "reports/html/drawing/step_chart.h"
#include "reports/html/figures/figure.h"
#include "tests/reports/html/occurrences.h"

namespace scalerace::html {
namespace {

bool shows(const Markup& markup, std::string_view part) { return occurrences_in(markup.source(), part) > 0; }

TEST_CASE("text stays text in an element and in an attribute, and markup stays markup") {
  const Markup inner = Markup().add("<b>{}</b>", "</script>&");
  CHECK(Markup().add("<p title='{}'>{}{:.1f}</p>", std::string("' onclick=\"{}"), inner, 1.0).source() ==
        "<p title='&#39; onclick=&quot;{}'><b>&lt;/script&gt;&amp;</b>1.0</p>");
}

TEST_CASE("a label shows from the width at which it clears the earlier ones") {
  Canvas canvas;
  canvas.label({0.10, 10, "1234"});  // 26 pixels, and a margin of 5 on each side
  canvas.label({0.16, 10, "near"});
  canvas.label({0.16, 40, "lower"});
  canvas.label({0.10, 12, "covered"});
  CHECK(shows(canvas.svg(50, {}), "w0 start ' data-needs='35' x='10%'"));
  CHECK(shows(canvas.svg(50, {}), "w2 start ' data-needs='600' x='16%' y='10.0'"));
  CHECK(shows(canvas.svg(50, {}), "w0 start ' data-needs='50' x='16%' y='40.0'"));
  CHECK_FALSE(shows(canvas.svg(50, {}), "covered"));
}

TEST_CASE("a chart starts with the value at its left edge and ends at its right edge") {
  const StepSeries steps{{0s, 6}, {50s, 3}, {60s, 0}, {200s, 9}};
  const TimeAxis axis{40s, 140s};
  CHECK(visible_steps(steps, axis, 100) == StepSeries{{40s, 6}, {50s, 3}, {60s, 0}});
  CHECK(changes_within(steps, axis) == 2);
  const Markup chart = draw_chart({"z3", "node group", {{"target", "wanted", steps}}}, axis);
  CHECK(shows(chart, "d='M0 6H10000V3H20000V0H100000'"));
  CHECK_FALSE(shows(chart, "folded"));
}

TEST_CASE("a line that begins late is not drawn before its first step") {
  CHECK(visible_steps({{50s, 3}}, {0s, 100s}, 100) == StepSeries{{50s, 3}});
}

TEST_CASE("thinning a long series keeps its extremes and the last value, and says so") {
  StepSeries steps;
  for (int second = 0; second < 5000; ++second) steps.push_back({second * 1s, 100 + second * 7919 % 101});
  steps[1234].value = 9999;
  steps[4321].value = 0;
  const TimeAxis axis{0s, 5000s};
  const StepSeries visible = visible_steps(steps, axis, 150);
  CHECK(visible.size() <= 151);
  CHECK(std::ranges::is_sorted(visible, {}, &Step::at));
  CHECK(std::ranges::count(visible, steps[1234]) == 1);
  CHECK(std::ranges::count(visible, steps[4321]) == 1);
  CHECK(visible.back() == steps.back());
  CHECK(shows(draw_chart({"web", "workload", {{"replicas", "wanted", steps}}}, axis), "folded"));
}

TEST_CASE("thinning never draws a brief state as a long one") {
  // Every 20 s five pods are pending, and are bound one by one within 10 ms.
  StepSeries steps{{0s, 0}};
  for (Time at = 20s; at < 24h; at += 20s) {
    for (int bound = 0; bound <= 5; ++bound) steps.push_back({at + bound * 2ms, 5 - bound});
  }
  for (const int most : {60, 750, 2400}) {
    const StepSeries visible = visible_steps(steps, {0s, 24h}, most);
    CHECK(std::ssize(visible) <= most + 1);
    CHECK(std::ranges::count(visible, 5, &Step::value) >= most / 6);
    Duration longest{};
    for (size_t index = 0; index + 1 < visible.size(); ++index) {
      if (visible[index].value > 0) longest = std::max(longest, visible[index + 1].at - visible[index].at);
    }
    CHECK(longest <= 10ms);
    CHECK(visible.back().value == 0);
  }
}

TEST_CASE("on an axis of a day, a step of 10 ms keeps its length") {
  const StepSeries steps{{0s, 0}, {12h, 5}, {12h + 10ms, 0}};
  CHECK(shows(draw_chart({"web", "workload", {{"pending", "pending", steps}}}, {0s, 24h}),
              "d='M0 0H50000V5H50000.01V0H100000'"));
}

TEST_CASE("ticks fall on round clock times") {
  const ClockTime start(21h + 39min + 7s);
  const Markup ticks = draw_ticks({0s, 100s, {start, 100s}});
  CHECK(shows(ticks, "x='3%' y='15.0' dx='5'>21:39:10<"));
  CHECK(shows(draw_ticks({0s, 30min}), ">5m<"));
}

TEST_CASE("grid steps are round") {
  CHECK(round_step(1) == 1);
  CHECK(round_step(3.4) == 5);
  CHECK(round_step(0.011) == doctest::Approx(0.02));
  CHECK(round_step(600) == 1000);
}

}  // namespace
}  // namespace scalerace::html
