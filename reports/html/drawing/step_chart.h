#pragma once

#include <string>
#include <vector>

#include "models/objects/step_series.h"
#include "reports/html/drawing/markup.h"
#include "reports/html/drawing/time_axis.h"

namespace scalerace::html {

struct ChartLine {
  std::string name;
  std::string style;      // CSS classes
  StepSeries steps;       // nothing is drawn before the first
  bool labelled = false;  // with its value at each step
};

struct StepChart {
  std::string title;
  std::string kind;              // such as `node group`
  std::vector<ChartLine> lines;  // the first is drawn on top; empty ones are left out
  int most_steps = 1800;         // of a line; more are folded
};

// The steps that are drawn: the value at the left edge, then all others if they are at most `most`. Otherwise
// the axis is cut into columns. Each keeps its lowest, highest and last step for as long as they lasted, and
// between those the median over time, so that a brief state is never drawn as a long one.
StepSeries visible_steps(const StepSeries& steps, const TimeAxis& axis, int most);

// How often the series changes within the axis.
int64_t changes_within(const StepSeries& steps, const TimeAxis& axis);

// 1, 2 or 5 times a power of ten, and at least `least`, which is positive.
double round_step(double least);

Markup draw_chart(const StepChart& chart, const TimeAxis& axis);

}  // namespace scalerace::html
