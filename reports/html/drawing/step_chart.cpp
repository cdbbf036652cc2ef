#include "reports/html/drawing/step_chart.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "checks/series.h"
#include "reports/html/drawing/canvas.h"

namespace scalerace::html {
namespace {

constexpr double kChartTop = 16;  // room for a label over the highest value
constexpr double kChartDepth = 72;
constexpr double kPathUnits = 100'000;  // across the axis; the script reads them from the viewBox
constexpr size_t kMostValueLabels = 60;
constexpr size_t kDenseFrom = 600;
constexpr int kStepsPerColumn = 6;

std::span<const Step> steps_after_edge(const StepSeries& steps, const TimeAxis& axis) {
  return {std::ranges::upper_bound(steps, axis.from, {}, &Step::at),
          std::ranges::upper_bound(steps, std::max(axis.from, axis.to), {}, &Step::at)};
}

double chart_y(int64_t value, int64_t highest) {
  return kChartTop + kChartDepth * (1 - static_cast<double>(value) / static_cast<double>(highest));
}

// A value is labelled once its step is wider than the label.
void label_values(Canvas& canvas, const StepSeries& steps, const std::string& style, int64_t highest,
                  const TimeAxis& axis) {
  for (size_t step = 0; step < steps.size(); ++step) {
    const std::string text = std::to_string(steps[step].value);
    const double x = axis.x(steps[step].at);
    const double room = (step + 1 < steps.size() ? axis.x(steps[step + 1].at) : 1) - x;
    if (room <= 0) continue;
    canvas.label({x, chart_y(steps[step].value, highest) - 4, text, style, Anchor::kStart,
                  (text_width(text) + 10) / room, false, x + room});
  }
}

// Its y is the value itself, so that the script can read values off it.
Markup step_path(const ChartLine& line, const StepSeries& steps, bool folded, const TimeAxis& axis) {
  // On a long axis, decimals keep the steps' times to a hundredth of a second.
  const double fineness =
      std::pow(10, std::max(0.0, std::ceil(std::log10(to_seconds(axis.span()) * 100 / kPathUnits))));
  const auto across = [&](Time time) { return std::round(axis.x(time) * kPathUnits * fineness) / fineness; };
  std::string path = fmt::format("M{} {}", across(steps.front().at), steps.front().value);
  for (const Step& step : std::span(steps).subspan(1))
    path += fmt::format("H{}V{}", across(step.at), step.value);
  path += fmt::format("H{}", kPathUnits);
  Markup shapes;
  if (line.style.ends_with("filled")) {
    shapes.add("<path class='area {}' d='{}V0H{}z'/>", line.style, path, across(steps.front().at));
  }
  return shapes.add("<path class='series {}{}'{} d='{}'/>", line.style,
                    steps.size() > kDenseFrom ? " dense" : "", folded ? " data-folded" : "", path);
}

// The median over time of all steps but the last, which only ends them.
int64_t median_until_last(std::span<const Step> steps) {
  std::map<int64_t, Duration> held;
  for (size_t index = 0; index + 1 < steps.size(); ++index)
    held[steps[index].value] += steps[index + 1].at - steps[index].at;
  Duration rest = (steps.back().at - steps.front().at) / 2;
  for (const auto& [value, length] : held) {
    if ((rest -= length) <= 0s) return value;
  }
  return steps.front().value;
}

// Adds at most kStepsPerColumn.
void fold_column(std::span<const Step> column, StepSeries& folded) {
  const auto [lowest, highest] = std::ranges::minmax_element(column, {}, &Step::value);
  auto passed = column.begin();  // the first step that is not yet drawn
  for (auto step = column.begin(); step != column.end(); ++step) {
    if (step != lowest && step != highest && step + 1 != column.end()) continue;
    if (passed != step) put_step(folded, passed->at, median_until_last({passed, step + 1}));
    put_step(folded, step->at, step->value);
    passed = step + 1;
  }
}

StepSeries fold_steps(std::span<const Step> steps, const TimeAxis& axis, int columns) {
  const auto column_of = [&](const Step& step) {
    return std::min(static_cast<int>(axis.x(step.at) * columns), columns - 1);
  };
  StepSeries folded;
  for (auto first = steps.begin(); first != steps.end();) {
    const auto end = std::find_if(first, steps.end(),
                                  [&](const Step& step) { return column_of(step) != column_of(*first); });
    fold_column({first, end}, folded);
    first = end;
  }
  return folded;
}

}  // namespace

StepSeries visible_steps(const StepSeries& steps, const TimeAxis& axis, int most) {
  const std::span<const Step> inside = steps_after_edge(steps, axis);
  StepSeries visible(inside.begin(), inside.end());
  // Steps come in bursts, so narrow columns often save enough. The widest always do.
  for (int parts = 16; parts >= 1 && std::ssize(visible) > most; parts /= 2)
    visible = fold_steps(inside, axis, parts * most / kStepsPerColumn);
  if (!steps.empty() && steps.front().at <= axis.from)
    visible.insert(visible.begin(), {axis.from, value_at(steps, axis.from)});
  return visible;
}

int64_t changes_within(const StepSeries& steps, const TimeAxis& axis) {
  return std::ssize(steps_after_edge(steps, axis));
}

double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

Markup draw_chart(const StepChart& chart, const TimeAxis& axis) {
  std::vector<StepSeries> visible;
  int64_t highest = 1;
  Markup keys;
  bool thinned = false;
  const auto is_folded = [&](const ChartLine& line) {
    return changes_within(line.steps, axis) > chart.most_steps;
  };
  for (const ChartLine& line : chart.lines) {
    const StepSeries& steps = visible.emplace_back(visible_steps(line.steps, axis, chart.most_steps));
    for (const Step& step : steps) highest = std::max(highest, step.value);
    thinned = thinned || is_folded(line);
    if (!steps.empty()) keys.add(line_key("series " + line.style, line.name));
  }
  if (thinned)
    keys.add("<span class='quiet'>close steps are folded: only their extremes and medians are drawn</span>");
  if (std::ranges::any_of(visible, [](const StepSeries& steps) { return steps.size() > kDenseFrom; }))
    keys.add("<span class='quiet zoom-hint'>zoom in to tell the steps apart</span>");

  Canvas canvas;
  const int64_t grid = std::max(1L, std::lround(round_step(static_cast<double>(highest) / 3)));
  for (int64_t value = 0; value <= highest; value += grid)
    canvas.grid_line(chart_y(value, highest), std::to_string(value));
  Markup paths;
  // The first line is drawn last, on top.
  for (size_t index = visible.size(); index-- > 0;) {
    if (!visible[index].empty())
      paths.add(step_path(chart.lines[index], visible[index], is_folded(chart.lines[index]), axis));
  }
  canvas.draw(
      Markup("<svg class='plot' y='{0}' height='{1}' viewBox='0 -{3} {2} {3}' preserveAspectRatio='none'>"
             "<g transform='scale(1 -1)'>{4}</g></svg>",
             kChartTop, kChartDepth, kPathUnits, highest, paths));
  for (size_t index = 0; index < visible.size(); ++index) {
    if (chart.lines[index].labelled && visible[index].size() <= kMostValueLabels)
      label_values(canvas, visible[index], "value " + chart.lines[index].style, highest, axis);
  }
  return Markup(
      "<div class='chart' data-name='{0}'><div class='legend'><span><b>{0}</b> "
      "<span class='quiet'>{1}</span></span>{2}</div>{3}</div>",
      chart.title, chart.kind, keys, canvas.svg(kChartTop + kChartDepth + 4, "Step chart of " + chart.title));
}

}  // namespace scalerace::html
